"""Takes of one sign made comparable: gaps filled, the same hand leading, the same moments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from handsay.landmarks import Floats, absent, palm_centre
from handsay.reading.handshape import MIRROR
from handsay.reading.signs.features import right_handed
from handsay.reading.signs.strip import RATE, Strip, present
from handsay.reading.signs.strokes import WAITING_FACES
from handsay_training.alphabets import anatomy
from handsay_training.signs.takes import Take

MOMENTS = 32
SECOND_HAND_SHARE = 0.3
"""A second hand that is up for less of the stroke than this is no part of the sign."""
PLACE, PATH, SHAPE = 0.4, 1.5, 1.0
"""Weights of a hand's place, its place less its mean place, and the directions of its bones."""
HEADING = 0.5
"""And of the way that its fingertips are moving, which keeps small taps and nods in step."""
STILL_FACES = 0.03
"""Movement in one moment that is no more than jitter."""
OTHER_HAND = 0.4
"""The second hand's share of the distance between two moments with two hands."""
ONE_HAND_MORE = 0.3
"""The distance between a moment with two hands and a moment with one."""
STEP_COSTS = (0.06, 0.0, 0.04, 0.15)
"""Of moving on by 0, 1, 2 or 3 moments in one take while the other moves on by one."""
SKIP_COST = 0.12
"""For each moment left out at either end, where strokes are cut roughly."""


@dataclass(frozen=True)
class Performance:
    signer: str
    seconds: float
    hands: Strip
    """`MOMENTS` even rows. The leading right hand is in all, and the other in all or none."""
    unseen: float
    """The share of it that tracking lost, and that is filled in."""

    @classmethod
    def of(cls, take: Take) -> Self:
        stroke = right_handed(take.stroke[np.newaxis])[0]
        seen = present(stroke)
        up = palm_centre(stroke[:, 1])[:, 1] < WAITING_FACES + 0.3
        slots = [0, 1] if up.mean() >= SECOND_HAND_SHARE else [0]
        hands = absent(MOMENTS, 2, 21, 3)
        for slot in slots:
            rows = np.flatnonzero(seen[:, slot])
            wanted = np.linspace(0, len(stroke) - 1, MOMENTS)
            hands[:, slot] = resampled(stroke[rows, slot], rows, wanted)
        return cls(take.signer, len(stroke) / RATE, hands, float(1 - seen[:, slots].mean()))


def resampled(rows: Floats, times: NDArray[np.generic], wanted: NDArray[np.float64]) -> Floats:
    """Straight between the rows, and still before the first and after the last."""
    place = np.interp(wanted, times.astype(float), np.arange(len(rows)))
    before, after = rows[np.floor(place).astype(int)], rows[np.ceil(place).astype(int)]
    share = np.expand_dims(place % 1, tuple(range(1, rows.ndim))).astype(np.float32)
    between: Floats = before + share * (after - before)
    return between


@dataclass(frozen=True)
class Alignment:
    """Every performance of a sign (the second axis) brought into step with each (the first)."""

    distances: Floats
    """(N, N)."""
    moments: NDArray[np.intp]
    """(N, N, MOMENTS): which of its own moments goes with each of the model's."""
    hands: Floats
    """(N, N, MOMENTS, 2, 21, 3) at those moments, mirrored or swapped where that fits better."""


def align(performances: Sequence[Performance]) -> Alignment:
    hands = np.stack([performance.hands for performance in performances])
    swapped = np.where(present(hands)[..., 1, None, None, None], hands[:, :, ::-1], hands)
    ways = np.stack([hands, hands * MIRROR, swapped, swapped * MIRROR], axis=1)
    features = _features(ways)
    totals, paths = _warp(_distances(features[:, 0], features))
    other = np.arange(len(performances))
    way: NDArray[np.intp] = np.asarray(totals.argmin(axis=-1))
    moments = np.take_along_axis(paths, way[..., None, None], axis=2)[:, :, 0]
    aligned = ways[other[:, None], way[..., None], moments]
    return Alignment(totals.min(axis=-1) / MOMENTS, moments, aligned)


def _features(hands: Floats) -> Floats:
    """(..., MOMENTS, 2, features), in which a squared distance of 1 is a gross difference."""
    place = palm_centre(hands)
    path = place - place.mean(axis=-3, keepdims=True)
    bones = anatomy.unit(anatomy.bones_of(hands)).reshape(*place.shape[:-1], -1) / 20**0.5
    tips = hands[..., ::4, :2].reshape(*place.shape[:-1], -1)
    heading = np.gradient(tips, axis=-3)
    heading /= np.linalg.norm(heading, axis=-1, keepdims=True) + STILL_FACES
    parts = [PLACE * place, PATH * path, SHAPE * bones, HEADING * heading]
    return np.concatenate(parts, axis=-1, dtype=np.float32)


def _distances(models: Floats, others: Floats) -> Floats:
    """(N, N, ways, MOMENTS, MOMENTS), between each model's moments and each other's."""
    by_hand = []
    for slot in (0, 1):
        first, second = models[:, None, None, :, slot], others[None, ..., slot, :]
        lengths = np.square(first).sum(-1)[..., None] + np.square(second).sum(-1)[..., None, :]
        by_hand.append(np.sqrt(np.maximum(lengths - 2 * first @ second.swapaxes(-1, -2), 0)))
    lead, other = by_hand
    differ = np.isnan(models[:, None, None, 0, 1, 0]) != np.isnan(others[None, :, :, 0, 1, 0])
    alone = lead + ONE_HAND_MORE * differ[..., None, None]
    both: Floats = np.where(np.isnan(other), alone, (1 - OTHER_HAND) * lead + OTHER_HAND * other)
    return both.astype(np.float32)


def _warp(costs: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """Dynamic time warping: each table's least total, and the column that it takes in each row."""
    columns = np.arange(MOMENTS)
    steps = np.array(STEP_COSTS, np.float32)[:, None]
    origins = columns - np.arange(len(steps))[:, None]
    steps = np.where(origins < 0, np.inf, steps)
    total, choices = costs[..., 0, :] + SKIP_COST * columns, []
    for row in range(1, MOMENTS):
        ways = total[..., origins] + steps
        choices.append(columns - ways.argmin(axis=-2))
        total = ways.min(axis=-2) + costs[..., row, :]
    total += SKIP_COST * columns[::-1]
    path = [total.argmin(axis=-1)[..., None]]
    for choice in reversed(choices):
        path.append(np.take_along_axis(choice, path[-1], axis=-1))
    return total.min(axis=-1), np.concatenate(path[::-1], axis=-1)
