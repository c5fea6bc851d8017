"""One signer's hands and face in one picture."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# MediaPipe's point order: the wrist, then four points for each digit from its base to its tip.
WRIST = 0
INDEX_KNUCKLE = 5
MIDDLE_KNUCKLE = 9
LITTLE_KNUCKLE = 17
FINGERTIPS = [4, 8, 12, 16, 20]
PALM_POINTS = [0, 5, 9, 13, 17]
PALM_WEIGHTS = np.eye(21, dtype=np.float32)[PALM_POINTS].mean(axis=0)
"""A product with these averages the palm's points, several times quicker than picking them out."""
BONES = [(WRIST if point % 4 == 1 else point - 1, point) for point in range(1, 21)]

# The face detector's key points.
RIGHT_EYE, LEFT_EYE, NOSE, MOUTH, RIGHT_EAR, LEFT_EAR = range(6)


def absent(*shape: int) -> Floats:
    """An array that says "not seen"."""
    return np.full(shape, np.nan, np.float32)


@dataclass(frozen=True)
class Landmarks:
    """Positions in picture heights from the top left corner. NaN means absent."""

    time: float
    """Seconds."""
    hands: Floats = field(default_factory=lambda: absent(2, 21, 3))
    """(2, 21, 3): x, y and depth relative to the wrist. The slots are in no particular order."""
    head: Floats = field(default_factory=lambda: absent(3))
    """(3,): the face box's centre x, centre y and height."""
    face: Floats = field(default_factory=lambda: absent(6, 2))
    """(6, 2): the face's key points."""


def palm_length(hands: Floats) -> Floats:
    """Wrist to middle knuckle, for hands of shape (..., 21, 3)."""
    length: Floats = np.linalg.norm(hands[..., MIDDLE_KNUCKLE, :] - hands[..., WRIST, :], axis=-1)
    return length


def palm_centre(hands: Floats) -> Floats:
    """The palm's x and y, for hands of shape (..., 21, 3). Finger movement does not shift it."""
    centre: Floats = PALM_WEIGHTS @ hands[..., :2]
    return centre
