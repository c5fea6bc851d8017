"""Notices when the wall clock jumps or the box's address changes, and says so for a while."""

import math
import time
from collections.abc import Callable
from datetime import timedelta

from handsay.access.audience import Audience
from handsay.access.entrance import Entrance
from handsay.errors import HandsayError
from handsay.health import Health

JUMP_SECONDS = 120.0
NOTICE_SECONDS = 30.0
MOVED_SECONDS = 600.0
"""A new address is a fault for this long, unless a phone finds it sooner."""


def since_boot() -> float:
    """On Linux this counts a laptop's sleep too, which would otherwise look like a jump."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


class ClockWatch:
    def __init__(
        self,
        health: Health,
        clock: Callable[[], float] = since_boot,
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self._health, self._clock, self._wall_clock = health, clock, wall_clock
        self._offset = wall_clock() - clock()
        self._jumped_at = -math.inf

    def tick(self) -> None:
        now = self._clock()
        before, self._offset = self._offset, self._wall_clock() - now
        if abs(jump := self._offset - before) > JUMP_SECONDS:
            self._jumped_at = now
            way = "forward" if jump > 0 else "back"
            self._health.failing(
                "clock",
                f"The clock jumped {way} by {timedelta(seconds=round(abs(jump)))}. "
                "Some messages' times are wrong, but their order is right.",
            )
        elif now - self._jumped_at > NOTICE_SECONDS:
            self._health.working("clock", "Steady.")


class AddressWatch:
    """`listen` opens the phone listener if it is not open."""

    def __init__(
        self,
        entrance: Entrance,
        audience: Audience,
        listen: Callable[[], None],
        health: Health,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._entrance, self._audience, self._listen = entrance, audience, listen
        self._health, self._clock = health, clock
        self._known = entrance.addresses()
        self._moved_at = -math.inf
        self._old_listeners = True

    def tick(self) -> None:
        self._entrance.refresh()
        self._audience.addresses = urls = self._entrance.urls()
        try:
            self._listen()
        except HandsayError as error:
            self._health.failing("network", f"No phone can connect. {error}")
            return
        if not urls:
            self._health.working("network", "Not listening for phones.")
        elif problem := self._entrance.problem or self._lost(urls[0]):
            self._health.failing("network", problem)
        else:
            self._health.working("network", f"Phones connect to {urls[0]}")

    def _lost(self, url: str) -> str:
        """With no phone paired, a box that has no network is as it should be."""
        addresses, audience = self._entrance.addresses(), self._audience.current
        if addresses:
            if set(self._known) - set(addresses):
                self._moved_at, self._old_listeners = self._clock(), True
            self._known = addresses
        if not (audience and audience.paired):
            return ""
        if not addresses:
            return "The box has no network, so no phone can hear it. Check the cable or Wi-Fi."
        # Streams to the old address take a few seconds to die.
        self._old_listeners &= bool(audience.listening)
        if audience.listening and not self._old_listeners:
            self._moved_at = -math.inf
        if self._clock() - self._moved_at < MOVED_SECONDS:
            return f"The box has moved to {url} and phones that cannot find it must pair again."
        return ""
