"""The square part of a picture that a network looks at."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from handsay.camera.frame import Pixels
from handsay.landmarks import Floats


@dataclass(frozen=True)
class Crop:
    """A square, in picture heights. It may reach past the edge of the picture."""

    x: float
    y: float
    side: float
    angle: float = 0.0
    """Radians, clockwise on the screen."""

    @classmethod
    def whole(cls, pixels: Pixels) -> "Crop":
        aspect = pixels.shape[1] / pixels.shape[0]
        return cls(aspect / 2, 0.5, max(aspect, 1.0))

    def moved(self, x: float, y: float) -> "Crop":
        return Crop(self.x + x, self.y + y, self.side, self.angle)

    def scaled(self, factor: float) -> "Crop":
        return Crop(self.x, self.y, self.side * factor, self.angle)

    def cut(self, pixels: Pixels, size: int, border: int = cv2.BORDER_CONSTANT) -> Pixels:
        """The square, turned upright, at `size` pixels a side."""
        height = pixels.shape[0]
        cos, sin = self.side * math.cos(self.angle), self.side * math.sin(self.angle)
        left, top = self.x - (cos - sin) / 2, self.y - (sin + cos) / 2
        to_source = np.array([[cos / size, -sin / size, left], [sin / size, cos / size, top]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        square = cv2.warpAffine(pixels, to_source * height, (size, size), None, flags, border)
        return np.asarray(square, np.uint8)

    def place(self, points: Floats) -> Floats:
        """Points (..., 2) that run from 0 to 1 across the square, in picture heights."""
        placed: Floats = (points - 0.5) @ axes(self.angle, self.side)
        placed += np.array([self.x, self.y], np.float32)
        return placed

    def locate(self, points: Floats) -> Floats:
        """The inverse of `place`."""
        centred = points - np.array([self.x, self.y], np.float32)
        located: Floats = centred @ axes(-self.angle, 1 / self.side) + 0.5
        return located

    def overlap(self, other: "Crop") -> float:
        """Intersection over union, with both squares taken as upright."""
        smaller, mean = min(self.side, other.side), (self.side + other.side) / 2
        width = min(smaller, mean - abs(self.x - other.x))
        height = min(smaller, mean - abs(self.y - other.y))
        shared = max(width, 0.0) * max(height, 0.0)
        return shared / (self.side**2 + other.side**2 - shared)


def signed(pixels: Pixels) -> NDArray[np.int8]:
    """Levels less 128, as the networks take them. A conversion inside one is ten times slower."""
    return np.bitwise_xor(pixels, np.uint8(128)).view(np.int8)


def axes(angle: float, length: float = 1.0) -> Floats:
    """The rows are a turned square's rightward and downward directions."""
    cos, sin = length * math.cos(angle), length * math.sin(angle)
    return np.array([[cos, sin], [-sin, cos]], np.float32)
