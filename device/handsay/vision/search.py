"""Decides when and where a new hand is worth looking for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from handsay.camera.frame import Pixels
from handsay.vision.change import FAINT, ROWS, STRONG, Cells, cells_of, difference
from handsay.vision.crop import Crop
from handsay.vision.detector import Detection

# Seconds between searches after a solid change, a patchy one and a faint one. Shorter waits find a
# hand sooner, and cost more while a sleeve or a curtain moves.
SOLID_SECONDS, PATCHY_SECONDS, FAINT_SECONDS = 0.03, 0.09, 0.3
# The share of a palm's area that changes strongly in the first two, and the cells in the last.
SOLID, PATCHY, FAINT_CELLS = 0.6, 0.4, 3
# A palm has just moved into its box if this share of the box has changed strongly.
MOVED = 0.3
# In face heights: a palm's box, and how near the middle of the face one is usually the face itself.
PALM_FACES, ON_FACE = 0.55, 0.6
# Seconds between looks for a motionless hand that was missed, with and without anybody in view.
SWEEP_SECONDS, EMPTY_SWEEP_SECONDS = 0.5, 2.0
# The place where a hand was lost is searched for this long, changed or not.
LOST_SECONDS = 0.05
# A hand lost within this overlap of the other is behind it, and comes out a sliver at a time. For
# this long, a faint change is searched as soon as a patchy one.
BEHIND, BEHIND_SECONDS = 0.15, 1.0
# Sides in face heights: the window that the palm network does best in, and the square below the
# face that holds the hands at work or at rest.
WINDOW_FACES, SPACE_FACES = 5.0, 8.0
# Windows that cover that space: across and down from the face, in face heights.
SPACE_WINDOWS = [(0.0, 1.0), (-1.5, 3.8), (1.5, 3.8)]
# Two that overlap this much, as they do round a near face, would find the same hands.
SAME_WINDOW = 0.7
# Zooms and turns of the whole picture. A hand that fills it is only recognised with a margin.
CLOSE_UP_WINDOWS = [(1.8, 0.0), (1.3, 0.7), (1.3, -0.7)]
# Stands in for the face's height, in picture heights, when no face is in view.
USUAL_FACE = 0.15
# The part of a tracked hand's crop in which change is put down to that hand.
HAND_SHARE = 0.7


@dataclass(frozen=True)
class PalmScores:
    """What a palm must score to be worth a run of the hand network."""

    moved: float
    """Where the picture has just changed. Blur lowers a real palm's score."""
    swept: float
    """In a look for motionless hands."""
    unmoved: float
    """Beside the change that was searched, where it is mostly a neck or an elbow."""


class Search:
    """Compares each picture with the one that was last searched."""

    def __init__(self, scores: PalmScores) -> None:
        self._scores = scores
        self._face: Crop | None = None
        self._change: Cells | None = None
        self._sweeping = True
        self._searched: Pixels | None = None
        self._searched_hands: Sequence[Crop] = ()
        self._time = self._sweep_time = self._behind_time = -math.inf
        self._sweeps = 0
        self._lost: list[tuple[float, Crop]] = []

    def lost(self, time: float, hand: Crop, others: Sequence[Crop]) -> None:
        self._lost = [*self._lost[-1:], (time, hand)]
        if any(hand.overlap(other) > BEHIND for other in others):
            self._behind_time = time

    def windows(
        self, time: float, small: Pixels, face: Crop | None, hands: Sequence[Crop]
    ) -> list[Crop]:
        """Where to look now, most likely first. `small` is the picture's thumbnail."""
        if time - self._time < SOLID_SECONDS:
            return []
        whole = Crop.whole(small)
        if self._searched is None:
            self._searched, self._time, self._sweep_time = small, time, time
            return _sweep(face, whole)
        windows = []
        self._change, self._face = difference(small, self._searched), face
        change = self._unexplained(time, self._change.copy(), face, hands)
        patience = PATCHY_SECONDS if time - self._behind_time < BEHIND_SECONDS else FAINT_SECONDS
        if window := _around_change(change, time - self._time, patience, face):
            self._searched, self._searched_hands, self._time = small, hands, time
            windows.append(_inside(window, whole))
        wait = SWEEP_SECONDS if face or hands else EMPTY_SWEEP_SECONDS
        self._sweeping = time - self._sweep_time >= wait
        if self._sweeping:
            sweep = _sweep(face, whole)
            self._sweep_time, self._sweeps = time, self._sweeps + 1
            windows.append(sweep[self._sweeps % len(sweep)])
        return windows

    def promising(self, palms: list[Detection]) -> list[Detection]:
        """Of the palms found in the latest windows, those worth reading, most likely first."""
        still = self._scores.swept if self._sweeping else self._scores.unmoved
        kept = [
            p for p in palms if p.score >= (self._scores.moved if self._moved(p.box) else still)
        ]
        return sorted(kept, key=lambda palm: -palm.score * palm.box.side)

    def _moved(self, box: Crop) -> bool:
        face = self._face
        on_face = face and math.hypot(face.x - box.x, face.y - box.y) < ON_FACE * face.side
        if self._change is None or on_face:
            return False
        cells = self._change[cells_of(box)]
        return bool(np.count_nonzero(cells > STRONG) > MOVED * cells.size)

    def _unexplained(
        self, time: float, change: Cells, face: Crop | None, hands: Sequence[Crop]
    ) -> Cells:
        """The change that the tracked hands and face do not account for."""
        for hand in (*hands, *self._searched_hands):
            change[cells_of(hand, HAND_SHARE)] = 0
        if face:
            change[cells_of(face)] //= 2
        self._lost = [
            (when, place)
            for when, place in self._lost
            if time - when <= LOST_SECONDS and all(place.overlap(hand) < 0.4 for hand in hands)
        ]
        for _, place in self._lost:
            change[cells_of(place, HAND_SHARE)] = 255
        return change


def _sweep(face: Crop | None, whole: Crop) -> list[Crop]:
    """Windows on everywhere that the signer's hands can be."""
    if face is None:
        wide = [Crop(whole.x, whole.y, whole.side * zoom, turn) for zoom, turn in CLOSE_UP_WINDOWS]
        windows = [whole, *(_inside(Crop(n * whole.x, 0.5, 1), whole) for n in (1, 0, 2)), *wide]
    else:
        places = (face.moved(x * face.side, y * face.side) for x, y in SPACE_WINDOWS)
        windows = [*(_inside(place.scaled(WINDOW_FACES), whole) for place in places), whole]
    return [
        window
        for n, window in enumerate(windows)
        if all(window.overlap(w) < SAME_WINDOW or window.angle != w.angle for w in windows[:n])
    ]


def _around_change(change: Cells, waited: float, patience: float, face: Crop | None) -> Crop | None:
    """A window on the change, if it is solid enough for the time `waited` since the last one."""
    faint = change > FAINT
    if np.count_nonzero(faint) < FAINT_CELLS:
        return None
    unit = face.side if face else USUAL_FACE
    palm = max(round(PALM_FACES * unit * ROWS), 2)
    # A swaying body changes thin edges; a hand that arrives changes a patch of its own size.
    shares = cv2.blur((change > STRONG).astype(np.float32), (palm, palm))
    changed = shares >= (PATCHY if waited >= PATCHY_SECONDS else SOLID)
    if not changed.any():
        changed = faint
        if waited < patience:
            return None
    rows, columns = np.nonzero(_own_space_first(changed, face) if face else changed)
    top, bottom, left, right = map(int, (rows[0], rows[-1] + 1, columns.min(), columns.max() + 1))
    side = max(max(bottom - top, right - left) / ROWS + unit, WINDOW_FACES * unit)
    return Crop((left + right) / 2 / ROWS, (top + bottom) / 2 / ROWS, side)


def _own_space_first(changed: NDArray[np.bool_], face: Crop) -> NDArray[np.bool_]:
    """Somebody moving across the room must not widen the window on the signer."""
    space = cells_of(face.moved(0, 2 * face.side), SPACE_FACES)
    own = np.zeros_like(changed)
    own[space] = changed[space]
    return own if own.any() else changed


def _inside(window: Crop, whole: Crop) -> Crop:
    """The window, shrunk and shifted so that as little as possible lies outside the picture."""
    side = min(window.side, whole.side)

    def place(centre: float, middle: float) -> float:
        room = max(middle - side / 2, 0.0)
        return min(max(centre, middle - room), middle + room)

    return Crop(place(window.x, whole.x), place(window.y, whole.y), side)
