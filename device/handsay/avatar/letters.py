"""How the drawn signer's right hand makes each letter and digit."""

import cv2
import numpy as np

from handsay.landmarks import FINGERTIPS, Floats
from handsay.packs import Pack
from handsay.reading.handshape import MIRROR

SIDEWAYS_PALMS = 0.8
"""An index fingertip this far to the side of the wrist is pointing, and not just leaning."""
STROKES = {
    "J": [(0, 0, 0, 0), (0, 0.25, 0, 0), (0, 0.4, 60, 35), (0.2, 0.35, 130, 45), (0.35, 0, 170, 5)],
    "Z": [(0.5, -0.3, 0, 0), (-0.5, -0.3, 0, 0), (0.5, 0.5, 0, 0), (-0.5, 0.5, 0, 0)],
}
"""Where the wrist goes, in palm lengths, and the forearm's twist and lean there, in degrees.

The signer writes the letter for their own eyes, so the camera sees it mirrored.
"""
STROKE_ROWS = 4
"""From one place in a stroke to the next."""


def shapes_in(alphabet: Pack) -> dict[str, Floats]:
    """Each symbol's average hand, (21, 3) in palm lengths from the wrist."""
    poses = alphabet.arrays("poses.npz")
    hands = map(_pointing_across, poses["hands"].astype(np.float32))
    return dict(zip(poses["labels"].tolist(), hands, strict=True))


def _pointing_across(hand: Floats) -> Floats:
    """Depth cannot tell left from right in a hand seen edge on, but no arm points it outwards."""
    return hand * MIRROR if hand[FINGERTIPS[1], 0] < -SIDEWAYS_PALMS else hand


def letter_rows(symbol: str, shape: Floats) -> Floats:
    """(rows, 21, 3): the hand along the letter's stroke, or one row if it keeps still."""
    places = np.array(STROKES.get(symbol, [(0, 0, 0, 0)]), np.float64)
    moments = np.linspace(0, len(places) - 1, (len(places) - 1) * STROKE_ROWS + 1)
    path = [np.interp(moments, np.arange(len(places)), column) for column in places.T]
    rows = [
        shape @ _turn(0, twist, 0) @ _turn(0, 0, -lean) + (x, y, 0)
        for x, y, twist, lean in zip(*path, strict=True)
    ]
    return np.array(rows, np.float32)


def _turn(*degrees: float) -> Floats:
    return np.asarray(cv2.Rodrigues(np.radians(degrees))[0], np.float32)
