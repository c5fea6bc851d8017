"""Decides when and where a new hand is worth looking for."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from handsay.camera.frame import Pixels
from handsay.vision.change import FAINT, ROWS, STRONG, Cells, cells_of, difference
from handsay.vision.crop import Crop

# Seconds between searches after a strong change and after a faint one. Shorter waits find a hand
# sooner, and cost more while a sleeve or a curtain moves.
STRONG_SECONDS, FAINT_SECONDS = 0.03, 0.3
# Seconds between looks for a motionless hand that was missed, with and without anybody in view.
SWEEP_SECONDS, EMPTY_SWEEP_SECONDS = 0.5, 2.0
# The place where a hand was lost is searched for this long, changed or not.
LOST_SECONDS = 0.15
# A strong change covers this many squared face heights, a third of a palm, and a few cells.
STRONG_AREA, MIN_CELLS = 0.1, 3
# Sides in face heights: the window that the palm network does best in, and the square below the
# face that holds the hands at work or at rest.
WINDOW_FACES, SPACE_FACES = 5.0, 8.0
# Windows that cover that space: across and down from the face, in face heights.
SPACE_WINDOWS = [(0.0, 1.0), (-1.5, 3.8), (1.5, 3.8)]
# Zooms and turns of the whole picture. A hand that fills it is only recognised with a margin.
CLOSE_UP_WINDOWS = [(1.8, 0.0), (1.3, 0.7), (1.3, -0.7)]
# Stands in for the face's height, in picture heights, when no face is in view.
USUAL_FACE = 0.15
# The part of a tracked hand's crop in which change is put down to that hand.
HAND_SHARE = 0.7


class Search:
    """Compares each picture with the one that was last searched."""

    def __init__(self) -> None:
        self._searched: Pixels | None = None
        self._searched_hands: Sequence[Crop] = ()
        self._time = self._sweep_time = -math.inf
        self._sweeps = 0
        self._lost: list[tuple[float, Crop]] = []

    def lost(self, time: float, hand: Crop) -> None:
        self._lost = [*self._lost[-1:], (time, hand)]

    def windows(
        self, time: float, small: Pixels, face: Crop | None, hands: Sequence[Crop]
    ) -> list[Crop]:
        """Where to look now, most likely first. `small` is the picture's thumbnail."""
        if time - self._time < STRONG_SECONDS:
            return []
        whole = Crop.whole(small)
        if self._searched is None:
            self._searched, self._time, self._sweep_time = small, time, time
            return _sweep(face, whole)
        windows = []
        change = self._unexplained(time, difference(small, self._searched), face, hands)
        if window := _around_change(change, time - self._time, face):
            self._searched, self._searched_hands, self._time = small, hands, time
            windows.append(_inside(window, whole))
        if time - self._sweep_time >= (SWEEP_SECONDS if face or hands else EMPTY_SWEEP_SECONDS):
            sweep = _sweep(face, whole)
            self._sweep_time, self._sweeps = time, self._sweeps + 1
            windows.append(sweep[self._sweeps % len(sweep)])
        return windows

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
    return list(dict.fromkeys(windows))


def _around_change(change: Cells, waited: float, face: Crop | None) -> Crop | None:
    """A window on the change, if there is enough of it for the time since the last search."""
    unit = face.side if face else USUAL_FACE
    changed = change > STRONG
    if np.count_nonzero(changed) < max(MIN_CELLS, STRONG_AREA * (unit * ROWS) ** 2):
        changed = change > FAINT
        if waited < FAINT_SECONDS or np.count_nonzero(changed) < MIN_CELLS:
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
