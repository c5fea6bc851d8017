"""The moments at which a sign could start or end."""

import numpy as np

from handsay.reading.motion import HOLDING_SPEED
from handsay.reading.signs.strip import Strip, shown, speeds

SETTLING_ROWS = 3
"""A row is judged once this many follow it."""
CLOSEST_ROWS = 4
"""Closer cuts find quicker signs, at the cost of more segments to score."""
FURTHEST_ROWS = 10
"""Smooth movement is cut this often regardless, since signs can flow into each other."""
HELD_ROWS = 12
"""A hold is cut this often, so that a still sign is read while it is held."""


def next_cuts(strip: Strip, last: int, first: int) -> list[int]:
    """Cuts from row `first` on, given the `last` one: hands rising or dropping, holds starting or
    ending, and dips in speed."""
    speed = speeds(strip, 2)
    raised = shown(strip).tolist()
    steady = (speed < HOLDING_SPEED).tolist()
    cuts = []
    for row in range(max(first, 1), len(strip) - SETTLING_ROWS):
        since = row - last
        dip = not steady[row] and speed[row] <= np.min(speed[max(row - 2, 0) : row + 3])
        turning = dip or steady[row] != steady[row - 1]
        overdue = since >= (HELD_ROWS if steady[row] else FURTHEST_ROWS)
        if raised[row] != raised[row - 1] or (
            raised[row] and (overdue or (turning and since >= CLOSEST_ROWS))
        ):
            cuts.append(row)
            last = row
    return cuts
