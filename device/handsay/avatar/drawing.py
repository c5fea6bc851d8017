"""Landmarks to pixels. It knows nothing of what is being signed."""

import functools
from dataclasses import replace

import numpy as np

from handsay.avatar.brush import Brush, blend
from handsay.avatar.portrait import SHIRT, SHOULDER, SKIN, SKIN_SHADOW, SLEEVE, paint_portrait
from handsay.camera.frame import Pixels
from handsay.landmarks import BONES, MIDDLE_KNUCKLE, WRIST, Floats, Landmarks, palm_length

WIDTH, HEIGHT = 640, 480
PALM_OUTLINE = [0, 1, 2, 5, 9, 13, 17]
FINGER_BONES = [(start, end) for start, end in BONES if start != WRIST]
FINGER_WIDTHS = [0.27, 0.22, 0.22, 0.21, 0.19]
"""In palm lengths, from the thumb."""
ROUNDING = [(1.0, 1.0), (0.88, 0.5), (0.7, 0.22), (0.42, 0.0)]
"""Ever narrower and lighter strokes make a capsule look round: (width, shadow)."""


def draw(landmarks: Landmarks, width: int = WIDTH, height: int = HEIGHT) -> Pixels:
    """A signer with this head, which must be present, and this right and left hand."""
    x, y, size = (landmarks.head * height).round().tolist()
    brush = Brush(_portrait(width, height, x, y, size).copy(), (x, y), size)
    sided = zip((1, -1), landmarks.hands[::-1] * height, strict=True)  # The right goes in front.
    hands = {side: hand for side, hand in sided if np.isfinite(hand).all()}
    for side, hand in hands.items():
        _sleeve(brush, (hand[WRIST, :2] - brush.origin) / size, side)
    for hand in hands.values():
        wrist_x, wrist_y, _ = hand[WRIST].tolist()
        palm = float(palm_length(hand))
        _hand(replace(brush, origin=(wrist_x, wrist_y), unit=palm), (hand - hand[WRIST]) / palm)
    return brush.pixels


@functools.lru_cache(maxsize=2)  # The demo's, and that of a film being drawn meanwhile.
def _portrait(width: int, height: int, x: float, y: float, size: float) -> Pixels:
    pixels = np.empty((height, width, 3), np.uint8)
    paint_portrait(Brush(pixels, (x, y), size))
    return pixels


def _sleeve(brush: Brush, wrist: Floats, side: int) -> None:
    elbow = np.array([side * (SHOULDER[0] + 0.3), max(2.9, wrist[1] + 0.6)])
    brush.line([np.multiply(SHOULDER, (side, 1)), elbow], 0.56, SHIRT)
    cuff = wrist + (elbow - wrist) * 0.45 / np.linalg.norm(elbow - wrist)
    for width, shadow in ROUNDING:
        brush.line([wrist, cuff], 0.4 * width, blend(SKIN, SKIN_SHADOW, 0.1 + 0.9 * shadow))
    brush.line([cuff + (elbow - cuff) * 0.15, elbow], 0.52, SLEEVE)


def _hand(brush: Brush, hand: Floats) -> None:
    """The palm and the bones, far to near. `hand` is in palm lengths from the wrist."""
    parts: list[tuple[float, tuple[int, int] | None]] = [(float(hand[PALM_OUTLINE, 2].max()), None)]
    parts += [
        (float(hand[start, 2] + hand[end, 2]) / 2, (start, end)) for start, end in FINGER_BONES
    ]
    for _, bone in sorted(parts, key=lambda part: -part[0]):
        if bone is None:
            _palm(brush, hand[:, :2])
        else:
            _bone(brush, hand[:, :2], *bone)


def _palm(brush: Brush, hand: Floats) -> None:
    heel = (hand[17] - hand[MIDDLE_KNUCKLE]) * 0.6 + hand[MIDDLE_KNUCKLE] * 0.12
    outline = np.concatenate([hand[PALM_OUTLINE], heel[np.newaxis]])
    for width, shadow in ROUNDING:
        brush.shape(outline, blend(SKIN, SKIN_SHADOW, 0.12 + 0.88 * shadow), 0.13 * width)


def _bone(brush: Brush, hand: Floats, start: int, end: int) -> None:
    thickness = FINGER_WIDTHS[(end - 1) // 4] * (1 - 0.06 * ((start - 1) % 4))
    base, tip = hand[start], hand[end]
    along = (tip - base) / max(float(np.linalg.norm(tip - base)), thickness)
    for width, shadow in ROUNDING:
        # The dark strokes start later, so that a joint shows as a crease and not as a ring.
        first = base + along * thickness * 0.55 * shadow
        brush.line([first, tip], thickness * width, blend(SKIN, SKIN_SHADOW, shadow))
