"""One unbroken stretch of raised hands, cut and scored as it arrives."""

import bisect
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from handsay.body.pose import Pose
from handsay.reading.motion import HOLDING_SPEED
from handsay.reading.signs.cuts import SETTLING_ROWS, next_cuts
from handsay.reading.signs.encoder import Activity
from handsay.reading.signs.features import describe, moments, progress, right_handed
from handsay.reading.signs.recogniser import Recogniser
from handsay.reading.signs.segments import Segment
from handsay.reading.signs.strip import RATE, Strip, make_strip, raised_hands, shown, speeds
from handsay.reading.signs.strokes import SHORTEST_ROWS, stroke_rows
from handsay.reading.signs.tempo import rush_in

STEP_ROWS = 3
"""The strip is looked at once for this many new rows, which trades delay for work."""
RUSHED_ROWS = 50
"""No built-in sign lasts longer in fluent signing, where scoring costs most."""
MOVING_ROWS = 4
"""A sign still moves this far into its segment. Less is the last sign coming to a stop."""
LINGERING_ROWS = 15
"""A sign may be held for this long before and after it moves."""
MARGIN_ROWS = 12
"""Kept before the first open cut, to measure speed and bridge gaps across it."""
TOO_SHORT = tuple(float(activity is Activity.FRAGMENT) for activity in Activity)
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

    def strokes(self, segments: Sequence[Segment]) -> list[Segment]:
        """Some of its segments, each without the hands' way up or down."""
        base = self._cuts[0]
        strip, narrowed = self._strip(base, self._cuts[-1]), []
        for segment in segments:
            start, end = (round((t - self._origin) * RATE) for t in (segment.start, segment.end))
            first, last = stroke_rows(strip[start - base : end - base])
            bounds = self._seconds(start + first), self._seconds(start + last)
            narrowed.append(replace(segment, start=bounds[0], end=bounds[1]))
        return narrowed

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
        base = max(starts[0] - MARGIN_ROWS, 0)
        strip = self._strip(base, rows)
        raised, travelled = shown(strip), progress(strip)
        weights = np.concatenate([[0], np.cumsum(np.diff(travelled, prepend=0) * raised) / RATE])
        if not raised[starts[-1] - base]:
            self._arrived_at = end

        def blank(start: int) -> Segment:
            weight = float(weights[end - base] - weights[start - base])
            return Segment(self._seconds(start), self._seconds(end), weight, TOO_SHORT)

        rush = rush_in(strip, self._recogniser.scoring)
        if rush == 1 and not self._recogniser.taught:
            starts = [start for start in starts[:-1] if end - start <= RUSHED_ROWS] + starts[-1:]
        whole = [
            start
            for start in starts
            if end - start >= SHORTEST_ROWS and raised[start - base] and raised[end - 1 - base]
        ]
        if whole:
            spans = np.array([(start - base, end - 1 - base) for start in whole])
            batch = right_handed(moments(strip, travelled, spans))
            features = describe(batch, end - np.array(whole, np.float32))
            active = speeds(strip, 3) > HOLDING_SPEED
            possible = [
                _could_be_sign(
                    active[start - base : end - base], start <= self._arrived_at + SETTLING_ROWS
                )
                for start in whole
            ]
            self.segments += self._recogniser.score(
                list(map(blank, whole)), features, possible, rush
            )
        if starts[-1] not in whole:
            self.segments.append(blank(starts[-1]))


def _could_be_sign(active: NDArray[np.bool_], arrives: bool) -> bool:
    """A long hold belongs to no sign, or it would be read as one: PLEASE, held, looks like MY.

    `active` marks the rows that move. Only a hand that has just arrived can make a still sign.
    """
    moving = np.flatnonzero(active)
    if not active[MOVING_ROWS:-SETTLING_ROWS].any():
        return arrives and len(active) <= 2 * LINGERING_ROWS
    return bool(max(moving[0], len(active) - 1 - moving[-1]) <= LINGERING_ROWS)
