"""A hand at a fixed rate, so that reading does not depend on the camera's."""

from handsay.landmarks import Floats

TICK_SECONDS = 1 / 30
ROUNDING_SECONDS = 1e-4
LONGEST_MOVE_SECONDS = 0.3
"""Between frames further apart than this, as in a slide show, the hand stays and then moves."""


class Ticker:
    def __init__(self) -> None:
        self._last: tuple[float, Floats] | None = None
        self._next = 0.0

    def until(self, time: float, hand: Floats) -> list[tuple[float, Floats]]:
        """The hand at each tick since the frame before."""
        if self._last is None:
            self._next = time
        then, before = self._last or (time, hand)
        self._last = time, hand
        then = max(then, time - LONGEST_MOVE_SECONDS)
        ticks = []
        while self._next <= time + ROUNDING_SECONDS:
            share = min(max((self._next - then) / (time - then), 0), 1) if time > then else 1
            ticks.append((self._next, before + (hand - before) * share))
            self._next += TICK_SECONDS
        return ticks
