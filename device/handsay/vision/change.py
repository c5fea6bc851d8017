"""Which parts of the picture have changed, at a small fraction of a network's cost."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from handsay.camera.frame import Pixels
from handsay.vision.crop import Crop

Cells = NDArray[np.uint8]
"""(rows, columns): one value for each cell of a thumbnail."""

# Cells down the picture. A distant hand must still cover a few.
ROWS = 40
# Pixels sampled along a cell's side. Averaging them cancels sensor noise.
SAMPLES = 3
# Differences in level, of 255: above sensor noise, and as large as something passing in front.
FAINT, STRONG = 10, 28
# When this share of the cells changes strongly at once, it is another picture altogether.
CUT_SHARE = 0.4


def thumbnail(pixels: Pixels) -> Pixels:
    columns = min(max(round(ROWS * pixels.shape[1] / pixels.shape[0]), 1), 4 * ROWS)
    samples = cv2.resize(pixels, (columns * SAMPLES, ROWS * SAMPLES))
    return np.asarray(cv2.resize(samples, (columns, ROWS), interpolation=cv2.INTER_AREA), np.uint8)


def difference(now: Pixels, before: Pixels) -> Cells:
    """The largest change among each cell's colours."""
    change = cv2.absdiff(now, before)
    return np.asarray(np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2]))


def is_cut(change: Cells) -> bool:
    return bool(np.count_nonzero(change > STRONG) > CUT_SHARE * change.size)


def cells_of(crop: Crop, share: float = 1.0) -> tuple[slice, slice]:
    """The rows and columns under the middle `share` of an upright crop."""
    half = crop.side * share / 2

    def span(centre: float) -> slice:
        return slice(
            max(math.floor((centre - half) * ROWS), 0), max(math.ceil((centre + half) * ROWS), 0)
        )

    return span(crop.y), span(crop.x)
