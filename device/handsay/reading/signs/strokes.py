"""Where a sign itself starts and ends, between raising and lowering the hands."""

import numpy as np

from handsay.reading.motion import drop
from handsay.reading.signs.strip import RATE, Strip, shown

SHORTEST_ROWS = 6
"""No sign is shown more briefly."""
TRAVEL_SPEED = 1.5
"""Face heights a second, up at the start or down at the end, of a hand on its way."""
WAITING_FACES = 2.4
"""A hand this low, and well below the rest of the sign, has not begun or has finished."""


def stroke_rows(strip: Strip) -> tuple[int, int]:
    """The first row of the stroke, and the one after its last."""
    seen = np.flatnonzero(shown(strip))
    depth = np.fmin.reduce(drop(strip[seen]), axis=1)
    depth = np.interp(np.arange(len(strip)), seen, depth)
    waiting = depth > max(WAITING_FACES, np.percentile(depth, 20) + 0.6)
    sinking = np.gradient(depth) * RATE / TRAVEL_SPEED
    first = int(np.argmin(waiting | (sinking < -1)))
    last = len(strip) - int(np.argmin((waiting | (sinking > 1))[::-1]))
    inside = seen[(seen >= first) & (seen < last)]
    if len(inside) < SHORTEST_ROWS:
        return 0, len(strip)
    return int(inside[0]), int(inside[-1]) + 1
