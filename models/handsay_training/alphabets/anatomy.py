"""Hands as bones and joints: turning, blending and varying them as real hands vary.

Hands are (N, 21, 3) with the wrist at the origin.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from handsay.landmarks import BONES, FINGERTIPS, PALM_POINTS, Floats
from handsay.reading.handshape import MIRROR, hand_size, length_of

Array = NDArray[Any]
_PARENTS = [parent for parent, _ in BONES]
_CHAINS = np.array(
    [
        [point > 0 and (point - 1) // 4 == bone // 4 and bone < point for bone in range(20)]
        for point in range(21)
    ],
    np.float32,
)
"""Which bones lie between the wrist and each point."""


def lengths(vectors: Array) -> Floats:
    return length_of(vectors)[..., None]


def unit(vectors: Array) -> Floats:
    direction: Array = vectors / lengths(vectors)
    return direction


def bones_of(hands: Floats) -> Floats:
    return hands[..., 1:, :] - hands[..., _PARENTS, :]


def from_bones(bones: Array) -> Floats:
    hands: Floats = _CHAINS @ bones.astype(np.float32)
    return hands


def rotations(turns: Array) -> Floats:
    """Matrices for `points @ matrix`, from rotation vectors (..., 3) in radians."""
    angle = lengths(turns)[..., None]
    skew = np.cross(unit(turns)[..., None, :], np.eye(3))
    matrices: Array = np.eye(3) + np.sin(angle) * skew + (1 - np.cos(angle)) * (skew @ skew)
    return matrices.astype(np.float32)


def palm_axes(hands: Floats) -> Floats:
    """Rows: towards the thumb, towards the fingers, and out of the palm of a right hand."""
    along = unit(hands[..., [5, 9, 13, 17], :].sum(axis=-2))
    out = unit(np.cross(hands[..., 5, :] - hands[..., 17, :], along))
    return np.stack([np.cross(along, out), along, out], axis=-2)


def as_right_hands(hands: Floats) -> Floats:
    """Wrist at the origin, in palm lengths. The way the fingers curl tells left from right."""
    hands = (hands - hands[:, :1]) / hand_size(hands)[:, None, None]
    curl = hands[:, [2, 3, *FINGERTIPS]].mean(axis=1) - hands[:, PALM_POINTS].mean(axis=1)
    left = (curl * palm_axes(hands)[:, 2]).sum(axis=-1) < 0
    return np.where(left[:, None, None], hands * MIRROR, hands)


def blend(first: Floats, second: Floats, share: Array) -> Floats:
    """Each bone swung part of the way, keeping its length. `share` broadcasts to (N, 20, 1)."""
    start, end = bones_of(first), bones_of(second)
    length = lengths(start) * (1 - share) + lengths(end) * share
    return from_bones(unit(unit(start) * (1 - share) + unit(end) * share) * length)


def turned_like(hands: Floats, others: Floats) -> Floats:
    """The hands' fingers, on palms that face the way the others' do."""
    turned: Floats = hands @ (palm_axes(hands).swapaxes(-1, -2) @ palm_axes(others))
    return turned


def average(hands: Floats, weights: Array) -> Floats:
    """One hand with the weighted mean direction and length of each bone."""
    bones = bones_of(hands)
    direction = unit(np.average(unit(bones), axis=0, weights=weights))
    return from_bones(direction * np.average(lengths(bones), axis=0, weights=weights))


def flexed(hands: Floats, bends: Array, spreads: Array) -> Floats:
    """Each digit's joints bent by `bends` (N, 5, 3), and its base swung by `spreads` (N, 5)."""
    axes = palm_axes(hands)
    bones = (bones_of(hands) @ axes.swapaxes(1, 2)).reshape(-1, 5, 4, 3)
    across, along, out = (bones[:, :, 1:, axis] for axis in range(3))
    bend, spread = np.cumsum(bends, axis=2), spreads[..., None]
    along, out = (
        along * np.cos(bend) - out * np.sin(bend),
        along * np.sin(bend) + out * np.cos(bend),
    )
    across, along = (
        across * np.cos(spread) + along * np.sin(spread),
        along * np.cos(spread) - across * np.sin(spread),
    )
    bones[:, :, 1:] = np.stack([across, along, out], axis=-1)
    return from_bones(bones.reshape(-1, 20, 3) @ axes)


def varied(hands: Floats, rng: np.random.Generator, amount: float = 1.0) -> Floats:
    """The same shapes as other hands would make them, seen from elsewhere."""
    count = len(hands)

    def noise(spread: Any, *shape: int) -> Floats:
        return rng.standard_normal((count, *shape), np.float32) * np.float32(spread) * amount

    hands = flexed(hands, noise(0.06, 5, 3) + noise([0.13, 0.06, 0.04], 1, 3), noise(0.035, 5))
    bones = bones_of(hands).reshape(-1, 5, 4, 3) * np.exp(noise(0.05, 5, 4, 1))
    bones[:, :, 1:] *= np.exp(noise(0.07, 1, 1, 1) + noise(0.04, 5, 1, 1))
    hands = from_bones(bones.reshape(-1, 20, 3))
    hands = hands @ rotations(noise([0.25, 0.35, 0.2], 3))
    return hands * np.exp(noise([0.08, 0.05, 0.2], 1, 3))


def relaxed(open_hands: Floats, rng: np.random.Generator) -> Floats:
    """Hands with every finger limply half bent, facing any way. They are no letter."""
    count = len(open_hands)
    bends = rng.uniform(0.12, 0.4, (count, 1, 1)) * rng.uniform(0.6, 1.4, (count, 5, 3))
    bends *= np.array([0.5, 0.8, 1, 1.2, 1.4])[:, None]
    hands = flexed(open_hands, bends, rng.normal(0, 0.06, (count, 5)))
    return hands @ rotations(rng.normal([0.6, 0, 0], [0.7, 0.7, 0.7], (count, 3)))


def open_hand(stills: Floats) -> Floats:
    """A flat upright hand, from each finger where the stills show it straightest."""
    local = stills @ palm_axes(stills).swapaxes(1, 2)
    bones = bones_of(local).reshape(-1, 5, 4, 3)
    reach = np.column_stack(
        [
            local[:, 4, 0],
            lengths(bones[:, 1:, 1:].sum(axis=2))[..., 0] * (local[:, FINGERTIPS[1:], 1] > 1.3),
        ]
    )
    chosen = reach >= np.quantile(reach, 0.8, axis=0)
    digits = np.array([bones[chosen[:, digit], digit].mean(axis=0) for digit in range(5)])
    return from_bones(digits.reshape(20, 3)) * np.array([1, -1, -1], np.float32)
