"""Makes a dim, backlit or colourless picture look like those that the hand networks know."""

from functools import lru_cache

import cv2
import numpy as np

from handsay.camera.frame import Pixels
from handsay.vision.change import cells_of
from handsay.vision.crop import Crop

# Skin darker than this level, of 255, is raised to it. Higher would wash out hands that catch more
# light than the face.
SKIN_LEVEL = 110.0
# More gain than this brings up only sensor noise.
MAX_GAIN = 8.0
# The gain holds until it is out by this factor, since each step looks like movement.
STEP = 1.3
# The middle of a face box or a hand crop, which is mostly skin.
SKIN_SHARE = 0.5
# Red, green and blue for a black and white picture, in which the palm network misses many hands.
SKIN_TINT = np.array([1.25, 0.87, 0.72])
# The tint fades between these levels, so that a hand stands out from a pale wall or a sheet.
TINT_FADE = (130, 220)
# A picture is black and white if its red and blue nowhere differ by more than this many levels.
GREY_LEVELS = 6


class Exposure:
    def __init__(self) -> None:
        self._gain = 1.0
        self._grey = False

    def meter(self, small: Pixels, skin: Crop | None) -> None:
        """Sets the gain from a face or a hand in the thumbnail, or else from its highlights."""
        self._grey = cv2.norm(small[..., 0], small[..., 2], cv2.NORM_INF) <= GREY_LEVELS
        cells = small[cells_of(skin, SKIN_SHARE)] if skin else small
        levels = np.sort(cells if cells.size else small, axis=None, kind="stable")
        wanted = min(max(SKIN_LEVEL / max(int(levels[int(0.98 * len(levels))]), 1), 1), MAX_GAIN)
        if wanted == 1 or not 1 / STEP < wanted / self._gain < STEP:
            self._gain = wanted

    def apply(self, pixels: Pixels) -> Pixels:
        if self._grey:
            return np.asarray(cv2.LUT(pixels, _tinted(self._gain)), np.uint8)
        if self._gain == 1:
            return pixels
        return np.asarray(cv2.convertScaleAbs(pixels, alpha=self._gain), np.uint8)


@lru_cache(maxsize=4)
def _tinted(gain: float) -> Pixels:
    """(1, 256, 3): the colour for each level of grey."""
    levels = np.arange(256)[np.newaxis, :, np.newaxis] * gain
    tint = 1 + (SKIN_TINT - 1) * np.interp(levels, TINT_FADE, (1, 0))
    return np.asarray((levels * tint).clip(0, 255), np.uint8)
