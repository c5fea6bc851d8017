"""What a camera hands to the tracker."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""(height, width, 3): red, green, blue, upright, as the camera saw it."""


@dataclass(frozen=True)
class Frame:
    """One picture, or an empty tick while the camera has none."""

    time: float
    """Seconds on the source's own steady clock."""
    pixels: Pixels | None = None
