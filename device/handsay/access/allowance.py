"""Limits how often something may be done."""

import threading
import time
from collections.abc import Callable, Hashable

from handsay.errors import TooSoonError


class Allowance:
    """For each key, `burst` at once and then `per_second`."""

    def __init__(
        self, burst: int, per_second: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._burst, self._cost, self._clock = burst, 1 / per_second, clock
        self._lock = threading.Lock()
        self._whole_at: dict[Hashable, float] = {}
        """When each key's allowance will have grown back."""

    def spend(self, key: Hashable = None) -> None:
        with self._lock:
            now = self._clock()
            self._whole_at = {other: at for other, at in self._whole_at.items() if at > now}
            owed = self._whole_at.get(key, now) - now
            if (wait := owed - (self._burst - 1) * self._cost) > 1e-6:
                raise TooSoonError(wait)
            self._whole_at[key] = now + owed + self._cost

    def refund(self, key: Hashable = None) -> None:
        with self._lock:
            if key in self._whole_at:
                self._whole_at[key] -= self._cost
