"""Synthesised gesturing: real loose hands, moved about as a speaker moves them."""

from collections.abc import Sequence

import numpy as np

from handsay.landmarks import FINGERTIPS, MIDDLE_KNUCKLE, WRIST, Floats, palm_length
from handsay.reading.handshape import MIRROR
from handsay.reading.signs.strip import RATE, Strip, present
from handsay_training.signs.geometry import turn
from handsay_training.signs.takes import Take

ROWS = 100
NEIGHBOURS = 200
"""Each handshape is followed by the nearest of this many, so that hands change gradually."""


def loose_hands(takes: Sequence[Take]) -> Floats:
    """(N, 21, 3) right hands about their middle knuckle: low, with the fingers evenly slack."""
    found = []
    for take in takes:
        rows = np.concatenate(
            [take.strip[: take.first : 2], take.strip[take.last :: 2], take.stroke[::12]]
        )
        found.append((rows * np.stack([np.abs(MIRROR), MIRROR])[:, None])[present(rows)])
    hands = np.concatenate(found)
    reach = np.linalg.norm(hands[:, FINGERTIPS[1:]] - hands[:, WRIST, None], axis=-1)
    reach /= palm_length(hands)[:, None]
    slack = (np.ptp(reach, axis=1) < 0.55) & (reach.mean(axis=1) > 1.0)
    hands = hands[slack & (hands[:, MIDDLE_KNUCKLE, 1] > 1.2) & (hands[:, WRIST, 0] < 0)]
    centred: Floats = hands - hands[:, MIDDLE_KNUCKLE, None]
    return centred


def gesture(loose: Floats, rng: np.random.Generator) -> Strip:
    """Irregular beats and sweeps in front of the body, by one hand or both, alike or not."""
    hands, path = _shapes(loose, rng), _path(rng)
    other_hands = hands if rng.random() < 0.6 else _shapes(loose, rng)
    follows = rng.choice([0, 1, rng.random()])
    other_path = follows * path + (1 - follows) * _path(rng) * rng.choice([0.2, 1])
    place = np.array([-rng.uniform(0.15, 1.1), rng.uniform(1.0, 2.8), 0])
    other_place = place + rng.normal(0, 0.2, 3) * [1, 1, 0]
    lead = hands + (place + path)[:, None]
    other = (other_hands + (other_place + other_path)[:, None]) * MIRROR
    return np.stack([lead, other * (1 if rng.random() < 0.8 else np.nan)], 1).astype(np.float32)


def carried(gesturing: Strip, arms: Strip, rng: np.random.Generator) -> Strip:
    """The same hands in the same places, also moved as those in `arms` are."""
    rows = min(len(gesturing), len(arms))
    moved = gesturing[:rows].copy()
    for slot in np.flatnonzero(present(arms[:rows]).any(axis=0)):
        seen = np.flatnonzero(present(arms[:rows])[:, slot])
        for axis in (0, 1):
            path = np.interp(np.arange(rows), seen, arms[seen, slot, MIDDLE_KNUCKLE, axis])
            moved[:, slot, :, axis] += (path - path.mean())[:, None] * rng.uniform(0.3, 0.8)
    return moved


def _keyed(keys: Floats, rng: np.random.Generator) -> Floats:
    """Eases from each key to the next at uneven moments, pausing at some."""
    moments = np.cumsum(rng.uniform(0.15, 0.9, len(keys)) * RATE)
    place = np.interp(np.arange(ROWS) + moments[0], moments, np.arange(len(keys)))
    index = np.minimum(place.astype(int), len(keys) - 2)
    share = np.minimum((place - index) * rng.uniform(1, 1.8, len(keys))[index], 1)
    eased = (share * share * (3 - 2 * share)).reshape(-1, *[1] * (keys.ndim - 1))
    between: Floats = keys[index] + eased * (keys[index + 1] - keys[index])
    return between


def _shapes(loose: Floats, rng: np.random.Generator) -> Floats:
    pool = loose[rng.integers(len(loose), size=NEIGHBOURS)]
    nearest = np.abs(pool - pool[0]).sum(axis=(1, 2)).argsort()[: rng.integers(2, 40)]
    # The wrist turns too: palms face each other, open upwards and close again.
    angles = _keyed(rng.normal(rng.normal(0, 0.3, 3), rng.uniform(0, 0.45), (9, 3)), rng)
    wrist = turn(angles[:, 0], 0, 1) @ turn(angles[:, 1], 0, 2) @ turn(angles[:, 2], 1, 2)
    return _keyed(pool[rng.choice(nearest, 9)], rng) @ wrist


def _path(rng: np.random.Generator) -> Floats:
    spread = rng.uniform(0.03, 0.35, 3) * [1, 1, 0] * rng.exponential(1, (9, 1)).clip(0, 2)
    return _keyed(rng.normal(0, spread).astype(np.float32), rng)
