"""Carries points along with the pixels under them, so that a network need not run again."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from handsay.camera.frame import Pixels
from handsay.landmarks import Floats
from handsay.vision.crop import Crop, axes

SIZE = 48
"""Pixels along a patch's side."""
# Limits in patch sides: on how far the whole may slide, and any one point stray from the rest.
# Looser limits skip more work, and let the points lag behind a change of shape.
MAX_SLIDE, MAX_BEND = 0.06, 0.012
# How much any small area may differ once the slide is undone, as a share of the patch's contrast.
MAX_RESIDUE = 0.35
SENSOR_NOISE_LEVELS = 3.0
FLOW_WINDOW = (9, 9)
FLOW_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 5, 0.03)


class Patch:
    """How a hand or a face looked when a network read `points` (N, 2) from it."""

    def __init__(self, pixels: Pixels, crop: Crop, points: Floats) -> None:
        self._crop = crop
        self._look = self._cut(pixels)
        self._points = crop.locate(points).clip(0, 1) * np.float32(SIZE)
        contrast = float(cv2.meanStdDev(self._look)[1][0, 0])
        self._tolerance = max(MAX_RESIDUE * contrast, SENSOR_NOISE_LEVELS)

    def slide(self, pixels: Pixels) -> Floats | None:
        """How far it has moved, (2,) in picture heights; None if it has done more than slide."""
        look = self._cut(pixels)
        moved, _, _ = cv2.calcOpticalFlowPyrLK(
            self._look,
            look,
            self._points,
            self._points.copy(),
            winSize=FLOW_WINDOW,
            maxLevel=1,
            criteria=FLOW_STOP,
        )
        flow = np.asarray(moved - self._points, np.float32)
        x, y = shift = flow.mean(axis=0)
        if math.hypot(x, y) > MAX_SLIDE * SIZE or np.abs(flow - shift).max() > MAX_BEND * SIZE:
            return None
        undone = cv2.getRectSubPix(look, (SIZE, SIZE), ((SIZE - 1) / 2 + x, (SIZE - 1) / 2 + y))
        residue = cv2.blur(cv2.absdiff(undone, self._look), (4, 4))
        if residue[4:-4, 4:-4].max() > self._tolerance:
            return None
        return np.asarray(shift @ axes(self._crop.angle) * (self._crop.side / SIZE), np.float32)

    def _cut(self, pixels: Pixels) -> NDArray[np.uint8]:
        square = self._crop.cut(pixels, SIZE, cv2.BORDER_REPLICATE)
        return np.asarray(cv2.cvtColor(square, cv2.COLOR_RGB2GRAY), np.uint8)
