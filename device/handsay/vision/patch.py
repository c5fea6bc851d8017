"""Follows something that only slides, so that a network need not run again."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from handsay.camera.frame import Pixels
from handsay.vision.crop import Crop, axes

SIZE = 40
"""Pixels along a patch's side."""
# How far the content may slide, in patch sides, before too much of it has left the patch.
MAX_SLIDE = 0.08
# A difference of this many levels, of 255, is always put down to sensor noise.
NOISE_LEVELS = 4.0

_MIDDLE = np.full((1, 2), (SIZE - 1) / 2, np.float32)
_FLOW_WINDOW = (SIZE * 2 // 3,) * 2
_FLOW_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.02)


class Patch:
    """How a hand or a face looked when a network last read it."""

    def __init__(self, pixels: Pixels, crop: Crop) -> None:
        self._crop = crop
        self._look = self._cut(pixels)
        self._contrast = float(cv2.meanStdDev(self._look)[1][0, 0])

    def slide(self, pixels: Pixels, tolerance: float) -> tuple[float, float] | None:
        """How far it has moved, in picture heights; None if it has done more than slide.

        Once the slide is undone, no small area may differ by over `tolerance` times the contrast.
        """
        look = self._cut(pixels)
        moved, _, _ = cv2.calcOpticalFlowPyrLK(
            self._look, look, _MIDDLE, _MIDDLE.copy(), None, None, _FLOW_WINDOW, 0, _FLOW_STOP
        )
        (shift,) = np.asarray(moved - _MIDDLE, np.float32) / SIZE
        if math.hypot(*shift) > MAX_SLIDE:
            return None
        undone = cv2.getRectSubPix(look, (SIZE, SIZE), moved[0].tolist())
        residue = cv2.blur(cv2.absdiff(undone, self._look), (3, 3))[3:-3, 3:-3]
        if residue.max() > tolerance * self._contrast + NOISE_LEVELS:
            return None
        x, y = (shift @ axes(self._crop.angle) * self._crop.side).tolist()
        return x, y

    def _cut(self, pixels: Pixels) -> NDArray[np.uint8]:
        # Cut at twice the size and halved, so that fine texture does not shimmer.
        square = self._crop.cut(pixels, 2 * SIZE, cv2.BORDER_REPLICATE)
        grey = cv2.cvtColor(square, cv2.COLOR_RGB2GRAY)
        return np.asarray(cv2.resize(grey, (SIZE, SIZE), interpolation=cv2.INTER_AREA), np.uint8)
