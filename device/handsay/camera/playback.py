"""Plays a file as if it were a camera."""

import time
from collections.abc import Callable, Iterable, Iterator

from handsay.camera.frame import Frame
from handsay.camera.live import TICK_SECONDS
from handsay.landmarks import Landmarks

LATE_SECONDS = 0.1
"""A picture this far overdue is dropped, as a live camera's would be."""
LONGEST_GAP_SECONDS = 0.25
"""But one is kept this often, even where decoding alone is slower than real time."""
LONGEST_WAIT_SECONDS = 2.0
"""A jump in a file's timestamps is not sat through."""


class Playback:
    """Time runs on from one call to the next."""

    def __init__(
        self,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._clock = clock
        self._sleep = sleep
        self._time = 0.0

    def play(self, frames: Iterable[Frame | Landmarks]) -> Iterator[Frame | Landmarks]:
        start, kept = None, self._time
        for frame in frames:
            start = self._clock() - frame.time if start is None else start
            early = start + frame.time - self._clock()
            self._time = frame.time
            if early > 0:
                self._sleep(min(early, LONGEST_WAIT_SECONDS))
                start -= max(early - LONGEST_WAIT_SECONDS, 0)
            overdue = early < -LATE_SECONDS and frame.time - kept < LONGEST_GAP_SECONDS
            if not overdue or isinstance(frame, Landmarks):
                kept = frame.time
                yield frame

    def ticks(self) -> Iterator[Frame]:
        while True:
            self._sleep(TICK_SECONDS)
            self._time += TICK_SECONDS
            yield Frame(self._time)
