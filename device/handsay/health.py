"""Each part's state, for the lights, the page and whoever looks after the box."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from handsay.events import Events

log = logging.getLogger(__name__)

STUCK_SECONDS = 5.0
"""The frame loop turns even with no picture, so this long a silence means that it hangs."""
RATE_SECONDS = 2.0


@dataclass(frozen=True)
class PartState:
    ok: bool
    detail: str
    """What the part is doing, or what is wrong and what to do about it."""


@dataclass(frozen=True)
class Checkup:
    ok: bool
    parts: Mapping[str, PartState]
    frames: int
    """Read since the start. Empty ticks do not count."""
    frames_per_second: float


class Health:
    def __init__(self, events: Events, clock: Callable[[], float] = time.monotonic) -> None:
        self._events = events
        self._clock = clock
        self._lock = threading.RLock()
        self._parts: dict[str, PartState] = {}
        self._last_turn = math.inf  # A slow start is not a hang.
        self._frames = 0
        self._frame_times: deque[float] = deque(maxlen=1000)

    def working(self, part: str, detail: str) -> None:
        self._report(part, PartState(True, detail))

    def failing(self, part: str, detail: str) -> None:
        self._report(part, PartState(False, detail))

    def loop_turned(self, with_frame: bool) -> None:
        with self._lock:
            before, self._last_turn = self._last_turn, self._clock()
            if self._last_turn - before >= STUCK_SECONDS:
                self._events.publish(self.checkup(), standing=True)
            if with_frame:
                self._frames += 1
                self._frame_times.append(self._last_turn)

    def checkup(self) -> Checkup:
        with self._lock:
            now = self._clock()
            turning = now - self._last_turn < STUCK_SECONDS
            loop = PartState(
                turning, "Running." if turning else "Reading is stuck. Restart handsay."
            )
            parts = {**self._parts, "pipeline": loop}
            recent = sum(now - then < RATE_SECONDS for then in self._frame_times)
            ok = all(part.ok for part in parts.values())
            return Checkup(ok, parts, self._frames, recent / RATE_SECONDS)

    def _report(self, part: str, state: PartState) -> None:
        with self._lock:
            if self._parts.get(part) == state:
                return
            self._parts[part] = state
            self._events.publish(self.checkup(), standing=True)
        if not state.ok:
            log.warning("%s", state.detail)
