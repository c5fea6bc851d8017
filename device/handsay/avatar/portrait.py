"""The drawn signer's head and body, in face heights from the centre of the face."""

import numpy as np

from handsay.avatar.brush import Brush, arc, blend

WALL_TOP, WALL_BOTTOM = (214, 226, 226), (180, 198, 202)
SHIRT, SLEEVE = (36, 72, 92), (46, 88, 110)
SKIN, SKIN_SHADOW = (228, 176, 146), (160, 104, 80)
HAIR = (58, 40, 32)
EYE_WHITE, IRIS, PUPIL = (246, 242, 238), (84, 56, 38), (20, 16, 16)
LIPS = (182, 100, 92)
SHOULDER = (1.0, 1.35)


def paint_portrait(brush: Brush) -> None:
    rows = np.linspace(WALL_TOP, WALL_BOTTOM, len(brush.pixels))
    brush.pixels[:] = rows[:, np.newaxis]
    _body(brush)
    _head(brush)
    for side in (-1, 1):
        _eye(brush, side)
    shade = blend(SKIN, SKIN_SHADOW, 0.55)
    brush.line([(0.035, -0.15), (0.07, 0.02)], 0.014, blend(SKIN, SKIN_SHADOW, 0.3))
    brush.line(arc(0, 0.025, 0.075, 0.045, 10, 170), 0.018, shade)
    brush.shape([*arc(0, 0.225, 0.15, 0.07, 0, 180), (-0.04, 0.21), (0.04, 0.21)], LIPS)
    brush.line(arc(0, 0.205, 0.165, 0.043, 15, 165), 0.012, blend(LIPS, PUPIL, 0.45))


def _body(brush: Brush) -> None:
    x, y = SHOULDER
    brush.oval(0, -0.12, 0.6, 0.78, HAIR)
    trunk = [
        (-0.2, y - 0.2),
        (0.2, y - 0.2),
        (x - 0.12, y),
        (x - 0.2, 9),
        (0.2 - x, 9),
        (0.12 - x, y),
    ]
    brush.shape(trunk, SHIRT, margin=0.36)
    neck = blend(SKIN, SKIN_SHADOW, 0.25)
    brush.shape([(0.22, 0.3), *arc(0, 0.8, 0.28, 0.24, 0, 180), (-0.22, 0.3)], neck)
    brush.oval(0, 0.42, 0.23, 0.22, blend(SKIN, SKIN_SHADOW, 0.5))


def _head(brush: Brush) -> None:
    for side in (-1, 1):
        brush.oval(side * 0.46, -0.08, 0.06, 0.12, blend(SKIN, SKIN_SHADOW, 0.3))
    for step in np.linspace(0, 1, 8):
        tone = blend(SKIN, SKIN_SHADOW, 0.3 * (1 - step))
        brush.oval(0, -0.12, 0.46 - 0.1 * step, 0.66 - 0.08 * step, tone)
    crown = arc(0, -0.25, 0.5, 0.6, 180, 360)
    parting = [*arc(0.16, -0.25, 0.32, 0.36, 360, 270), *arc(-0.5, -0.66, 0.66, 0.36, 8, 88)]
    brush.shape([*crown, *parting], HAIR)


def _eye(brush: Brush, side: int) -> None:
    x, y = side * 0.2, -0.19
    brush.oval(x, y - 0.005, 0.115, 0.07, blend(SKIN, SKIN_SHADOW, 0.18))
    brush.oval(x, y, 0.088, 0.044, EYE_WHITE)
    brush.oval(x, y, 0.043, 0.043, IRIS)
    brush.oval(x, y, 0.02, 0.02, PUPIL)
    brush.oval(x + 0.014, y - 0.014, 0.007, 0.007, EYE_WHITE)
    brush.line(arc(x, y + 0.004, 0.092, 0.048, 185, 355), 0.014, HAIR)
    brush.line(arc(x, y - 0.07, 0.125, 0.055, 210, 330), 0.028, HAIR)
