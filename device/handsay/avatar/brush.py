"""Smooth shapes on a picture, placed and sized in any unit."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from handsay.camera.frame import Pixels

Colour = Sequence[float]

SUBPIXEL_BITS = 4


def blend(first: Colour, second: Colour, share: float) -> Colour:
    return [a + (b - a) * share for a, b in zip(first, second, strict=True)]


@dataclass(frozen=True)
class Brush:
    pixels: Pixels
    origin: tuple[float, float]
    """In pixels."""
    unit: float
    """Pixels."""

    def line(self, points: ArrayLike, width: float, colour: Colour) -> None:
        thickness = max(1, round(width * self.unit))
        path = [self._placed(points)]
        cv2.polylines(self.pixels, path, False, colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def shape(self, points: ArrayLike, colour: Colour, margin: float = 0.0) -> None:
        """A polygon, grown by `margin`, which rounds its corners."""
        cv2.fillPoly(self.pixels, [self._placed(points)], colour, cv2.LINE_AA, SUBPIXEL_BITS)
        if margin:
            corners = np.asarray(points)
            self.line(np.concatenate([corners, corners[:1]]), 2 * margin, colour)

    def oval(self, x: float, y: float, across: float, down: float, colour: Colour) -> None:
        self.shape(arc(x, y, across, down, 0, 360), colour)

    def _placed(self, points: ArrayLike) -> NDArray[np.int32]:
        exact = (np.asarray(points) * self.unit + self.origin) * (1 << SUBPIXEL_BITS)
        return np.asarray(exact.round(), np.int32)


def arc(
    x: float, y: float, across: float, down: float, start_degrees: float, end_degrees: float
) -> NDArray[np.float64]:
    """Points along an ellipse with these radii, clockwise from the right."""
    angles = np.radians(np.linspace(start_degrees, end_degrees, 48))
    return np.stack([x + across * np.cos(angles), y + down * np.sin(angles)], axis=1)
