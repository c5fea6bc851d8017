"""One unbroken stretch of raised hands, cut and scored as it arrives."""

import bisect
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from handsay.body.pose import Pose
from handsay.landmarks import Floats
from handsay.reading.motion import HOLDING_SPEED
from handsay.reading.signs.cuts import SETTLING_ROWS, next_cuts
from handsay.reading.signs.features import progress, segment_features
from handsay.reading.signs.recogniser import Recogniser
from handsay.reading.signs.segments import Segment
from handsay.reading.signs.strip import RATE, Strip, make_strip, raised_hands, shown, speeds

STEP_ROWS = 2
"""The strip is looked at once for this many new rows, which trades delay for work."""
SHORTEST_ROWS = 6
"""No sign is shown more briefly."""
MOVING_ROWS = 4
"""A sign still moves this far into its segment. Less is the last sign coming to a stop."""
LINGERING_ROWS = 15
"""A sign may be held for this long before and after it moves."""
MARGIN_ROWS = 12
"""Kept before the first open cut, to measure speed and bridge gaps across it."""
TOO_SHORT = (0.0, 1.0, 0.0, 0.0)
"""The chances of a segment that holds too little to score: a fragment."""


class Lattice:
    def __init__(self, recogniser: Recogniser, poses: Sequence[Pose]) -> None:
        """`poses` are the moments in which the hands set off."""
        self._recogniser = recogniser
        self._times, self._hands = [pose.time for pose in poses], list(map(raised_hands, poses))
        self._origin = self._times[0]
        self._cuts = [0]
        self._judged = self._arrived_at = 0
        self.segments: list[Segment] = []

    def follow(self, pose: Pose) -> bool:
        """Whether there are new segments."""
        self._times.append(pose.time)
        self._hands.append(raised_hands(pose))
        due = self._rows() - SETTLING_ROWS >= self._judged + STEP_ROWS
        return due and self._cut(closing=False)

    def close(self) -> None:
        self._cut(closing=True)

    def forget(self, time: float) -> None:
        """Everything before the cut at `time` is decided."""
        self.segments = [segment for segment in self.segments if segment.start >= time]
        self._cuts = [cut for cut in self._cuts if self._seconds(cut) >= time]
        kept = max(bisect.bisect(self._times, time - MARGIN_ROWS / RATE) - 1, 0)
        del self._times[:kept], self._hands[:kept]

    def drain(self) -> None:
        """Drops the segments, and whatever no later one can reach."""
        reach = self._cuts[-1] - self._recogniser.longest_seconds * RATE
        self.forget(self._seconds(next(cut for cut in self._cuts if cut >= reach)))
        self.segments = []

    def _rows(self) -> int:
        return round((self._times[-1] - self._origin) * RATE) + 1

    def _seconds(self, row: int) -> float:
        return self._origin + row / RATE

    def _cut(self, closing: bool) -> bool:
        rows = self._rows()
        base = max(min(self._judged, self._cuts[-1]) - MARGIN_ROWS, 0)
        near = next_cuts(self._strip(base, rows), self._cuts[-1] - base, self._judged - base)
        cuts = [base + cut for cut in near] + [rows] * closing
        self._judged = rows - SETTLING_ROWS
        for cut in cuts:
            self._score_up_to(cut, rows)
            self._cuts.append(cut)
        return bool(cuts)

    def _strip(self, first: int, last: int) -> Strip:
        kept = max(bisect.bisect(self._times, self._seconds(first - MARGIN_ROWS)) - 1, 0)
        return make_strip(
            self._times[kept:], self._hands[kept:], self._seconds(first), last - first
        )

    def _score_up_to(self, end: int, rows: int) -> None:
        earliest = min(end - self._recogniser.longest_seconds * RATE, self._cuts[-1])
        starts = [cut for cut in self._cuts if cut >= earliest]
        base = self._cuts[0]
        strip = self._strip(base, rows)
        raised = shown(strip)
        weights = np.cumsum(np.diff(progress(strip), prepend=0) * raised) / RATE
        weights = np.concatenate([[0], weights])
        active = speeds(strip, 3) > HOLDING_SPEED
        if not raised[starts[-1] - base]:
            self._arrived_at = end
        whole = [
            start
            for start in starts
            if end - start >= SHORTEST_ROWS and raised[start - base] and raised[end - 1 - base]
        ]
        features: dict[int, Floats] = {}
        if whole:
            described = segment_features([strip[start - base : end - base] for start in whole])
            features = dict(zip(whole, described, strict=True))
        for start in starts:
            bounds = self._seconds(start), self._seconds(end)
            weight = float(weights[end - base] - weights[start - base])
            if start in features:
                arrives = start <= self._arrived_at + SETTLING_ROWS
                possible = _could_be_sign(active[start - base : end - base], arrives)
                self.segments.append(
                    self._recogniser.score(*bounds, weight, features[start], possible)
                )
            elif start == starts[-1]:
                self.segments.append(Segment(*bounds, weight, TOO_SHORT))


def _could_be_sign(active: NDArray[np.bool_], arrives: bool) -> bool:
    """A long hold belongs to no sign, or it would be read as one: PLEASE, held, looks like MY.

    `active` marks the rows that move. Only a hand that has just arrived can make a still sign.
    """
    moving = np.flatnonzero(active)
    if not active[MOVING_ROWS:-SETTLING_ROWS].any():
        return arrives and len(active) <= 2 * LINGERING_ROWS
    return bool(max(moving[0], len(active) - 1 - moving[-1]) <= LINGERING_ROWS)
