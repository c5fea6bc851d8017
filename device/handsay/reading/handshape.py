"""A hand's shape, apart from where it is and how large it looks."""

import math

import numpy as np

from handsay.landmarks import BONES, PALM_WEIGHTS, Floats

MIRROR = np.array([-1, 1, 1], np.float32)
"""Multiply points by this to swap left and right."""


def differences(pairs: list[tuple[int, int]]) -> Floats:
    """A matrix that turns 21 points into the vector between each pair."""
    points = np.eye(21, dtype=np.float32)
    return np.array([points[end] - points[start] for start, end in pairs], np.float32)


_PALM_EDGES = differences([(0, 5), (0, 9), (0, 13), (0, 17), (5, 17)])
_EDGES_IN_PALMS = 4.35
"""The palm's edges together. Their sum is steadier than one edge when the hand is foreshortened."""
_BONES = differences(BONES)
_JOINTS = [0, 5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18, 20]
_SPANS = differences(
    [(3, 4)]
    + [(thumb, joint) for thumb in (3, 4) for joint in [*_JOINTS, 7, 11, 15]]
    + [(first, second) for first in _JOINTS for second in _JOINTS if first < second]
)
_NEIGHBOURS = differences(
    [(4, joint) for joint in (6, 8, 10, 12, 14, 16, 18, 20)]
    + [(joint, joint + 4) for joint in (6, 8, 10, 12, 14, 16)]
)
_TINY = np.float32(1e-6)


def length_of(vectors: Floats) -> Floats:
    """Never quite zero, so that it can be divided by."""
    length: Floats = np.sqrt(np.einsum("...i,...i->...", vectors, vectors)) + _TINY
    return length


def hand_size(hands: Floats) -> Floats:
    """A steady measure of the palm's length, for hands of shape (..., 21, 3)."""
    size: Floats = length_of(_PALM_EDGES @ hands).sum(axis=-1) / np.float32(_EDGES_IN_PALMS)
    return size


def centred(hands: Floats) -> Floats:
    """The points in palm lengths from the middle of the palm."""
    middle = PALM_WEIGHTS[np.newaxis] @ hands
    points: Floats = (hands - middle) / hand_size(hands)[..., None, None]
    return points


def shape_features(hands: Floats) -> Floats:
    """A classifier's input, (N, features), for hands of shape (N, 21, 3)."""
    points = centred(hands)
    bones, neighbours = _BONES @ points, _NEIGHBOURS @ points
    across, along = points[:, 5] - points[:, 17], points[:, 9] - points[:, 0]
    # Seen along the palm's own axes, crossed fingers and a tucked thumb look alike in any pose.
    axes = np.stack(
        [across / length_of(across)[:, None], along / length_of(along)[:, None]], axis=-1
    )
    parts = [
        points,
        bones / length_of(bones)[..., None],
        2 * length_of(_SPANS @ points) - 1.4,
        3 * neighbours @ axes,
        3 * neighbours[..., 2],
    ]
    features = np.concatenate(
        [part.reshape(len(hands), math.prod(part.shape[1:])) for part in parts], axis=1
    )
    return features.clip(-3, 3).astype(np.float32)
