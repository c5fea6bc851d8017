"""Cuts a long stream of landmarks into parts that can be indexed one at a time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from handsay.body.body import Body
from handsay.landmarks import Landmarks
from handsay.reading.motion import Motion
from handsay.reading.tokens import MotionState

STRETCH_SECONDS = 300.0
"""Indexed and searched at once. Longer takes more memory; shorter, more files."""
MARGIN_SECONDS = 5.0
"""Each stretch is read this far into its neighbours, so that no sign is cut in two."""
CALM_SECONDS = 2.0
"""No sign reaches further than this from a moment when a raised hand moves."""


@dataclass(frozen=True)
class Stretch:
    number: int
    start: float
    end: float
    """It answers for the hits between these times. The first and last have no outer bound."""
    frames: Sequence[Landmarks]

    def bursts(self) -> Iterator[Sequence[Landmarks]]:
        """The parts in which something happens. Most of a home video has no signing."""
        times = np.array([frame.time for frame in self.frames])
        states = map(Motion().follow, map(Body().follow, self.frames))
        moving = times[[state is MotionState.MOVING for state in states]]
        for run in np.split(moving, 1 + np.flatnonzero(np.diff(moving) > 2 * CALM_SECONDS)):
            if len(run):
                first, last = times.searchsorted([run[0] - CALM_SECONDS, run[-1] + CALM_SECONDS])
                yield self.frames[first:last]


def stretches_of(landmarks: Iterable[Landmarks]) -> Iterator[Stretch]:
    number, start, end = 0, -math.inf, -math.inf
    frames: list[Landmarks] = []
    for frame in landmarks:
        if not frames:
            end = frame.time + STRETCH_SECONDS
        elif frame.time > end + MARGIN_SECONDS:
            yield Stretch(number, start, end, frames)
            frames = [kept for kept in frames if kept.time >= end - MARGIN_SECONDS]
            number, start, end = number + 1, end, frame.time - MARGIN_SECONDS + STRETCH_SECONDS
        frames.append(frame)
    yield Stretch(number, start, math.inf, frames)
