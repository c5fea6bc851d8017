"""Whether the signing is fluent, from how fast the handshapes change."""

from collections.abc import Sequence

import numpy as np

from handsay.landmarks import FINGERTIPS, WRIST
from handsay.reading.handshape import hand_size, length_of
from handsay.reading.signs.encoder import Activity
from handsay.reading.signs.segments import Scoring, Segment
from handsay.reading.signs.strip import RATE, Strip

WINDOW_ROWS = 75
"""A shorter window notices fluent signing sooner, and takes more lone signs for it."""
LAG_ROWS = 6
OVERLONG_SECONDS, OVERLONG_DOUBT = (0.7, 1.5), 0.25
"""In a rush, a segment loses up to this share of belief as its length goes through this range."""
PLAIN_SIMILARITY = (0.68, 0.78)
"""Over this range a segment is too like a known sign to be several others."""


def rush_in(strip: Strip, scoring: Scoring) -> float:
    """The chance that the signing at the end of the strip is fluent."""
    return _share(tempo(strip), scoring.deliberate_tempo, scoring.fluent_tempo)


def tempo(strip: Strip) -> float:
    """Palm lengths a second by which the busier hand's fingers have lately opened and closed."""
    strip = strip[-WINDOW_ROWS:]
    reach = length_of(strip[:, :, FINGERTIPS[1:]] - strip[:, :, WRIST, None])
    reach /= hand_size(strip)[..., None]
    steady = (reach[2:] + reach[1:-1] + reach[:-2]) / 3
    change = np.abs(steady[LAG_ROWS:] - steady[:-LAG_ROWS]).mean(axis=-1)
    busier = np.fmax(np.fmax(change[:, 0], change[:, 1]), 0)
    return float(busier.sum()) / (WINDOW_ROWS - LAG_ROWS - 2) * RATE / LAG_ROWS


def rushed(segment: Segment) -> Sequence[float]:
    """Its chances, given its `rush`.

    The gate sees one segment alone, and real fluent signs flow so smoothly that it takes several
    for one. In a rush it only says whether there is signing, and the encoder chooses the cuts.
    """
    if not (rush := segment.rush):
        return segment.chances
    chances = list(segment.chances)
    doubted = rush * (1 - _share(segment.similarity, *PLAIN_SIMILARITY)) * chances[Activity.SIGN]
    moved = doubted + rush * (chances[Activity.FRAGMENT] + chances[Activity.QUICK])
    overlong = _share(segment.end - segment.start, *OVERLONG_SECONDS) * OVERLONG_DOUBT
    chances[Activity.SIGN] -= doubted
    chances[Activity.FRAGMENT] = chances[Activity.FRAGMENT] * (1 - rush) + moved * overlong
    chances[Activity.QUICK] = chances[Activity.QUICK] * (1 - rush) + moved * (1 - overlong)
    return chances


def _share(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)
