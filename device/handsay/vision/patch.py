"""Follows points by optical flow while they change little, so that a network need not run again."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from handsay.camera.frame import Pixels
from handsay.landmarks import Floats
from handsay.vision.crop import Crop, axes

SIZE = 48
"""Pixels along a patch's side."""
# In levels of 255: the mean difference that sensor noise makes, and the least contrast assumed.
NOISE_LEVELS, FLAT_LEVELS = 1.5, 8.0
# A point with nothing to see around it goes with the rest. This share of those in view must not.
FOLLOWED = 0.3
# A point is out of view within this many patch sides of the picture's edge, where streaks begin.
EDGE = 0.04

_WINDOW = (13, 13)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
_MIDDLE = slice(SIZE // 5, -SIZE // 5)


class Tolerance(NamedTuple):
    """More of either skips more work, and lets the points lag behind a change of shape."""

    look: float
    """How much the surroundings of any point may change, as a share of the contrast."""
    bend: float
    """How far any point may move against the rest, in patch sides."""


class Patch:
    """How a hand or a face looked when a network last read its points (N, 2)."""

    def __init__(self, pixels: Pixels, crop: Crop, points: Floats) -> None:
        self._crop = crop
        self._look = self._cut(pixels)
        middle = (pixels.shape[1] / len(pixels) / 2, 0.5)
        self._inside = (np.abs(points - middle) + EDGE * crop.side < middle).all(axis=1)
        self._points = crop.locate(points) * SIZE
        self._contrast = cv2.meanStdDev(self._look[_MIDDLE, _MIDDLE])[1].item() + FLAT_LEVELS

    def moves(self, pixels: Pixels, tolerance: Tolerance) -> Floats | None:
        """(N, 2): how far each point has gone, in picture heights. None if too much has changed."""
        look, points = self._cut(pixels), self._points
        found, status, differences = cv2.calcOpticalFlowPyrLK(
            self._look, look, points, points.copy(), None, None, _WINDOW, 0, _STOP
        )
        followed = (status.ravel() > 0) & self._inside
        unlike = differences.ravel()[followed].tolist()
        if len(unlike) <= FOLLOWED * np.count_nonzero(self._inside):
            return None
        if max(unlike) > tolerance.look * self._contrast + NOISE_LEVELS:
            return None
        moves = np.asarray(found - points, np.float32) / SIZE
        moves[~followed] = slide = followed @ moves / len(unlike)
        if np.hypot(*(moves - slide).T).max() > tolerance.bend:
            return None
        return np.asarray(moves @ axes(self._crop.angle, self._crop.side), np.float32)

    def _cut(self, pixels: Pixels) -> NDArray[np.uint8]:
        # Cut at twice the size and halved, so that fine texture does not shimmer.
        square = self._crop.cut(pixels, 2 * SIZE, cv2.BORDER_REPLICATE)
        grey = cv2.cvtColor(square, cv2.COLOR_RGB2GRAY)
        return np.asarray(cv2.resize(grey, (SIZE, SIZE), interpolation=cv2.INTER_AREA), np.uint8)
