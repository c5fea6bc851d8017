"""Decides when and where a new hand is worth looking for."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from handsay.camera.frame import Pixels
from handsay.vision.change import FAINT, ROWS, STRONG, Cells, cells_of, difference
from handsay.vision.crop import Crop

# Seconds between searches after a strong change, a faint one and none. Shorter waits find a hand
# sooner, and cost more while a sleeve or a curtain moves.
STRONG_SECONDS, FAINT_SECONDS, STILL_SECONDS = 0.03, 0.3, 2.0
# The place where a hand was lost is searched for this long, changed or not.
LOST_SECONDS = 0.15
# A strong change covers this many squared face heights, a third of a palm, and a few cells.
STRONG_AREA, MIN_CELLS = 0.1, 3
# Sides in face heights: the tightest window that the palm network does well in, and the square
# below the face that holds the hands at work or at rest.
WINDOW_FACES, SPACE_FACES = 5.0, 8.0
# Stands in for the face's height, in picture heights, when no face is in view.
USUAL_FACE = 0.15
# The part of a tracked hand's crop in which change is put down to that hand.
HAND_SHARE = 0.7


class Search:
    """Compares each picture with the one that was last searched."""

    def __init__(self) -> None:
        self._searched: Pixels | None = None
        self._searched_hands: Sequence[Crop] = ()
        self._time = self._swept = -math.inf
        self._lost: list[tuple[float, Crop]] = []

    def lost(self, time: float, hand: Crop) -> None:
        self._lost = [*self._lost[-1:], (time, hand)]

    def windows(
        self, time: float, small: Pixels, face: Crop | None, hands: Sequence[Crop]
    ) -> list[Crop]:
        """Where to look now, most likely first. `small` is the picture's thumbnail."""
        waited = time - self._time
        if waited < STRONG_SECONDS:
            return []
        aspect = small.shape[1] / ROWS
        whole = Crop(aspect / 2, 0.5, max(aspect, 1.0))
        space = face and face.moved(0, 2 * face.side).scaled(SPACE_FACES)
        unit = face.side if face else USUAL_FACE
        if self._searched is None:
            # A hand that fills a close-up is only recognised with a margin around it.
            windows = [_inside(space, whole)] if space else [whole, whole.scaled(1.6)]
        else:
            change = self._change(time, difference(small, self._searched), face, hands)
            strong, faint = change > STRONG, change > FAINT
            if np.count_nonzero(strong) >= max(MIN_CELLS, STRONG_AREA * (unit * ROWS) ** 2):
                window = _around(strong, unit, space)
            elif waited >= FAINT_SECONDS and np.count_nonzero(faint) >= MIN_CELLS:
                window = _around(faint, unit, space)
            elif time - self._swept >= STILL_SECONDS and waited >= FAINT_SECONDS:
                window, self._swept = space or whole, time
            else:
                return []
            windows = [_inside(window, whole)]
        self._searched, self._searched_hands, self._time = small, hands, time
        return windows

    def _change(
        self, time: float, change: Cells, face: Crop | None, hands: Sequence[Crop]
    ) -> Cells:
        """The change that the tracked hands and face do not explain."""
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


def _around(changed: NDArray[np.bool_], unit: float, space: Crop | None) -> Crop:
    """A window on the changed cells; on those in the signer's space alone, if it has any."""
    if space and changed[cells_of(space)].any():
        inside = np.zeros_like(changed)
        inside[cells_of(space)] = True
        changed = changed & inside
    rows, columns = np.nonzero(changed)
    top, bottom, left, right = map(int, (rows[0], rows[-1] + 1, columns.min(), columns.max() + 1))
    side = max(max(bottom - top, right - left) / ROWS + unit, WINDOW_FACES * unit)
    return Crop((left + right) / 2 / ROWS, (top + bottom) / 2 / ROWS, side)


def _inside(window: Crop, whole: Crop) -> Crop:
    """The window, shrunk and shifted so that as little as possible lies outside the picture."""
    side = min(window.side, whole.side)

    def place(centre: float, middle: float) -> float:
        room = max(middle - side / 2, 0.0)
        return min(max(centre, middle - room), middle + room)

    return Crop(place(window.x, whole.x), place(window.y, whole.y), side)
