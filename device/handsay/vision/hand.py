"""One hand's 21 points from the crop that holds it, and where to crop next."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from handsay.camera.frame import Pixels
from handsay.landmarks import Floats, palm_length
from handsay.network import Network
from handsay.vision.crop import Crop, axes, signed
from handsay.vision.detector import Detection

# The geometry below is what MediaPipe's networks were trained on; none of it is tunable.
STEADY_POINTS = np.array([0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18])
_TO_KNUCKLES = np.array([-4, 1, 2, 1], np.float32) @ np.eye(21, dtype=np.float32)[[0, 5, 9, 13]]
DEPTH_DIVISOR = 0.4
CROP_PALMS = 2.6

# A hand's fingers lie within this many sides of its crop's centre, at under this share of its size.
FINGERS_OFFSET, FINGERS_SIZE = 0.25, 0.72


@dataclass(frozen=True)
class Hand:
    points: Floats
    """(21, 3), as in `Landmarks.hands`."""
    presence: float
    crop: Crop
    """The crop that fits these points best."""

    @property
    def size(self) -> float:
        """The palm's length; the crop stands in for it when the hand points at the camera."""
        return max(float(palm_length(self.points)), self.crop.side / CROP_PALMS)

    def moved(self, moves: Floats) -> "Hand":
        """With each point shifted across the picture by its row of `moves` (21, 2)."""
        points = self.points.copy()
        points[:, :2] += moves
        return Hand(points, self.presence, crop_from_points(points))

    def distance(self, other: "Hand") -> float:
        """The mean distance between their points, in sides of the smaller crop."""
        x, y, _ = (self.points - other.points).T
        return float(np.hypot(x, y).sum()) / len(x) / min(self.crop.side, other.crop.side)

    def is_part_of(self, other: "Hand") -> bool:
        """Whether this is only the other's fingers, which the network can take for a small hand."""
        off_centre = np.abs(other.crop.locate(self.points[:, :2]).mean(axis=0) - 0.5).max()
        return bool(off_centre < FINGERS_OFFSET and self.size < FINGERS_SIZE * other.size)


class HandNetwork:
    def __init__(self, model: bytes, min_presence: float) -> None:
        self._network = Network(model)
        self.size = self._network.input_shape[0]
        self._min_presence = min_presence

    def read(self, pixels: Pixels, crop: Crop) -> Hand | None:
        """The hand in `crop`, if there is one."""
        square = crop.cut(pixels, self.size, cv2.BORDER_REPLICATE)
        values, presence = self._network(signed(square))[:2]
        if presence[0] < self._min_presence:
            return None
        points = values.reshape(21, 3) / np.float32(self.size)
        points[:, :2] = crop.place(points[:, :2])
        points[:, 2] *= crop.side / DEPTH_DIVISOR
        return Hand(points, float(presence[0]), crop_from_points(points))

    def read_closely(self, pixels: Pixels, crop: Crop, min_fit: float) -> Hand | None:
        """Reads a second time if the hand's own crop overlaps `crop` by less than `min_fit`."""
        hand = self.read(pixels, crop)
        if hand and hand.crop.overlap(crop) < min_fit:
            return self.read(pixels, hand.crop) or hand
        return hand


def crop_from_palm(palm: Detection) -> Crop:
    angle = _upright(*(palm.points[2] - palm.points[0]).tolist())
    x, y = (palm.box.x, palm.box.y) - 0.5 * palm.box.side * axes(angle)[1]
    return Crop(float(x), float(y), CROP_PALMS * palm.box.side, angle)


def crop_from_points(points: Floats) -> Crop:
    angle = _upright(*(_TO_KNUCKLES @ points).tolist()[:2])
    across, down = (axes(angle) @ points.take(STEADY_POINTS, axis=0)[:, :2].T).tolist()
    width, height = max(across) - min(across), max(down) - min(down)
    x, y = min(across) + 0.5 * width, min(down) + 0.4 * height
    cos, sin = math.cos(angle), math.sin(angle)
    return Crop(x * cos - y * sin, x * sin + y * cos, 2 * max(width, height), angle)


def _upright(x: float, y: float) -> float:
    """The angle of a crop in which that direction points up."""
    return math.atan2(x, -y)
