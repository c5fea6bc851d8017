"""Synthesised gesturing: real loose hands, moved about as a speaker moves them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from handsay.landmarks import FINGERTIPS, MIDDLE_KNUCKLE, WRIST, Floats, palm_length
from handsay.reading.handshape import MIRROR
from handsay.reading.signs.features import between_rows
from handsay.reading.signs.strip import RATE, Strip, present, shown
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
    hands = hands[_slack(hands) & (hands[:, MIDDLE_KNUCKLE, 1] > 1.2) & (hands[:, WRIST, 0] < 0)]
    centred: Floats = hands - hands[:, MIDDLE_KNUCKLE, None]
    return centred


def _slack(hands: Floats) -> NDArray[np.bool_]:
    reach = np.linalg.norm(hands[:, FINGERTIPS[1:]] - hands[:, WRIST, None], axis=-1)
    reach /= palm_length(hands)[:, None]
    slack: NDArray[np.bool_] = (np.ptp(reach, axis=1) < 0.55) & (reach.mean(axis=1) > 1.0)
    return slack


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


def wandering(take: Take, rng: np.random.Generator) -> Strip:
    """Real hands on their way up or down, played back and forth unevenly in front of the body.

    With only synthesised gestures, the gate would learn that whatever is real is a sign.
    """
    way = take.strip[: take.first + 2] if rng.random() < 0.5 else take.strip[take.last - 2 :]
    if _slack(take.stroke[present(take.stroke)]).mean() > 0.8 and rng.random() < 0.3:
        way = take.strip
    way = way[shown(way)]
    if len(way) < 5:
        return way[:0]
    keys = rng.normal(rng.uniform(0, len(way)), rng.uniform(1.5, 6), 9)
    strip = between_rows(way, _keyed(keys.clip(0, len(way) - 1), rng).astype(np.float64))
    knuckles = strip[..., MIDDLE_KNUCKLE, 1]
    lift = np.array([0, rng.uniform(1.0, 2.8) - np.nanmean(knuckles), 0])
    moved: Strip = (strip + lift + _path(rng)[:, None, None] * rng.random()).astype(np.float32)
    return moved


def carried(strip: Strip, real: Strip, share: float) -> Strip:
    """With the flicker and the changes of size of the `real` hands, and `share` of their path."""
    rows, moved = np.arange(len(strip)), strip.copy()
    for slot in (0, 1):
        hand = real[:, slot][present(real)[:, slot]]
        if len(hand) < 5:
            hand = real[present(real)]
        hand = hand[np.abs(rows % (2 * len(hand) - 1) - len(hand) + 1)]
        place, size = hand[:, MIDDLE_KNUCKLE, None], palm_length(hand)[:, None, None]
        shape = hand - place
        near = [shape[np.clip(rows + step, 0, len(rows) - 1)] for step in (-1, 1)]
        own = strip[:, slot, MIDDLE_KNUCKLE, None]
        moved[:, slot] = own + (strip[:, slot] - own) * (size / size.mean()) ** 0.7
        moved[:, slot] += shape - (near[0] + near[1]) / 2 + (place - place.mean(axis=0)) * share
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
    keys = rng.normal(rng.normal(0, 0.3, 3), rng.uniform(0, 0.45), (9, 3))
    angles = _keyed(keys.astype(np.float32), rng)
    wrist = turn(angles[:, 0], 0, 1) @ turn(angles[:, 1], 0, 2) @ turn(angles[:, 2], 1, 2)
    return _keyed(pool[rng.choice(nearest, 9)], rng) @ wrist


def _path(rng: np.random.Generator) -> Floats:
    spread = rng.uniform(0.03, 0.35, 3) * [1, 1, 0] * rng.exponential(1, (9, 1)).clip(0, 2)
    return _keyed(rng.normal(0, spread).astype(np.float32), rng)
