"""What the readers see of the signer."""

import math
from dataclasses import dataclass

from handsay.landmarks import Floats


@dataclass(frozen=True)
class Pose:
    """The signer's hands at one moment, wherever the camera stands."""

    time: float
    """Seconds. It never runs backwards."""
    hands: Floats
    """(2, 21, 3) in face heights from the centre of the face, y downwards; NaN when absent.

    A hand keeps its slot while it is in view. Nothing is mirrored.
    """
    dominant: int = 0
    """The slot of the hand that is doing the signing."""
    face_seen: bool = True
    """False when the face's place and size are only estimated from the hands."""
    head_turn: float = math.nan
    """How far the nose is off the middle of the face, sideways, in face heights."""
    filled: tuple[bool, bool] = (False, False)
    """For each slot, whether tracking has just lost the hand and its last points stand in."""
