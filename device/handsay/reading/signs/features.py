"""What the sign networks see of a segment. Training runs the same code on whole batches."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from handsay.landmarks import BONES, FINGERTIPS, PALM_POINTS, Floats
from handsay.reading.handshape import differences
from handsay.reading.motion import LOWERED_FACES
from handsay.reading.signs.strip import RATE, Strip, present, speeds

FEATURES = 1
"""Raise this with any change here that the shipped weights would notice."""
STEPS = 24
"""Every segment is stretched or squeezed to this many moments."""
STILL_PROGRESS = 0.6
"""Face heights a second credited to a still hand: a hold takes few steps, but not none."""
FULL_PROGRESS = 2.0
"""Speed above this earns no more steps, so that raising the hand does not crowd out the sign."""
TOGETHER_STEPS = 2
"""A second hand seen beside the first for no more steps than this is a tracking slip."""
LIMIT = 3.0
"""Features are clipped to this, because int8 gives them all one scale."""
HAND_FEATURES = 235
PLACE_FEATURES = 31
"""Each hand's features start with this many about its place and path; the rest are its shape."""

_SPAN_POINTS = [0, 3, 5, 17, 6, 10, 14, 18, *FINGERTIPS]


_BONES = differences(BONES).T.copy()
_SPANS = differences(list(combinations(_SPAN_POINTS, 2))).T.copy()


def progress(strip: Strip) -> Floats:
    """How far through the signing each row is: by movement mostly, so that pace matters little."""
    pace = np.minimum(speeds(strip, 3), FULL_PROGRESS) + STILL_PROGRESS
    return pace.cumsum(dtype=np.float32)


def moments(strip: Strip, travelled: Floats) -> Floats:
    """(STEPS, 2, 21, 3), evenly spaced in `travelled`, which `progress` gives."""
    wanted = travelled[0] + (travelled[-1] - travelled[0]) * np.arange(STEPS) / (STEPS - 1)
    place = np.interp(wanted, travelled, np.arange(len(strip))).astype(np.float32)
    before, after = strip[np.floor(place).astype(int)], strip[np.ceil(place).astype(int)]
    between: Floats = before + (place % 1)[:, None, None, None] * (after - before)
    return np.where(np.isnan(between), np.fmax(before, after), between)


def right_handed(batch: Floats, doubt: Floats | float = 0.0) -> Floats:
    """Moments (N, STEPS, 2, 21, 3) with the leading hand first, mirrored to be a right hand.

    Training passes noise as `doubt`, so that the networks learn both sides of a close call.
    """
    batch = _rejoined(batch)
    there = present(batch)
    hands = np.nan_to_num(batch)
    centre = hands[..., PALM_POINTS, :2].mean(axis=-2)
    height = np.clip(LOWERED_FACES + 1 - centre[..., 1], 0, None) * there
    path = np.abs(np.diff(hands[..., ::4, :2], axis=1)).mean(axis=(-1, -2))
    effort = height.mean(axis=1) + (path * (there[:, 1:] & there[:, :-1])).sum(axis=1)
    lead = ((effort[:, 1] - effort[:, 0]) / (effort.sum(axis=1) + 1e-6) + doubt / 4 > 0).astype(int)
    used = there.sum(axis=1) > 0
    lead = np.where(used[:, 0] & used[:, 1], lead, used[:, 1])

    # Three clues to which hand it is: its side of the body, the way that it points across the
    # body, and the way that its fingers curl. The last needs depth, which is often wrong in a fist.
    wrist = hands[..., 0, :]
    normal = np.cross(hands[..., 5, :] - wrist, hands[..., 17, :] - wrist)
    curl = hands[..., [3, 4, 8, 12, 16, 20], :].mean(axis=-2) - wrist
    lengths = np.linalg.norm(normal, axis=-1) * np.linalg.norm(curl, axis=-1) + 1e-9
    twist = np.clip((normal * curl).sum(axis=-1) / lengths * 4, -1, 1)
    along = hands[..., 9, :] - wrist
    pointing = along[..., 0] / (np.linalg.norm(along, axis=-1) + 1e-9)
    leftness = (np.clip(centre[..., 0], -1, 1) * there - pointing - 0.6 * twist).mean(axis=1)
    rows = np.arange(len(batch))
    left = leftness[rows, lead] - leftness[rows, 1 - lead] + doubt > 0

    ordered = np.where(lead[:, None, None, None, None] == 1, batch[:, :, ::-1], batch)
    ordered[left, ..., 0] *= -1
    return ordered


def _rejoined(batch: Floats) -> Floats:
    """Two hands that are hardly ever seen together are one hand that changed slots."""
    there = present(batch)
    batch = batch.copy()
    for index in np.flatnonzero(there.all(axis=2).sum(axis=1) <= TOGETHER_STEPS):
        usual = int(there[index].sum(axis=0).argmax())
        missing = ~there[index, :, usual]
        batch[index, missing, usual] = batch[index, missing, 1 - usual]
        batch[index, :, 1 - usual] = np.nan
    return batch


def describe(batch: Floats, rows: Floats) -> Floats:
    """(N, STEPS, 2, features) for `right_handed` moments, taken from `rows` (N,) strip rows.

    The second hand is mirrored too, so that one set of weights reads both.
    """
    there = present(batch)[..., None].astype(np.float32)
    hands = np.ascontiguousarray(np.nan_to_num(batch).swapaxes(-1, -2))  # (..., 3, 21)
    mirror = np.array([[1, 1], [-1, 1]], np.float32)[..., None]
    other = hands[:, :, ::-1, :2] * mirror
    hands[..., :2, :] *= mirror

    palm = hands[..., PALM_POINTS].mean(axis=-1, keepdims=True)
    size = _length(hands[..., PALM_POINTS] - palm).mean(axis=-1, keepdims=True) * 3 + 1e-3
    local = (hands - palm) / size[..., None]
    flat = local.reshape(-1, 21)
    bones = (flat @ _BONES).reshape(*local.shape[:-1], -1)
    bones /= _length(bones)[..., None, :] + 1e-3
    spans = _length((flat @ _SPANS).reshape(*local.shape[:-1], -1))
    normal = np.cross(local[..., 5] - local[..., 0], local[..., 17] - local[..., 0])
    shape = [local * 1.5, bones * 1.2, spans * 2 - 1.5, normal * 2]

    parts = [*_place(hands, other, size, there, rows), *shape]
    features = np.concatenate([part.reshape(*there.shape[:-1], -1) for part in parts], axis=-1)
    features *= there
    return np.clip(features, -LIMIT, LIMIT, out=features)


def _place(hands: Floats, other: Floats, size: Floats, there: Floats, rows: Floats) -> list[Floats]:
    count = np.maximum(there.sum(axis=1, keepdims=True), 1).astype(np.float32)
    both = there * there[:, :, ::-1]
    centre = hands[..., :2, PALM_POINTS].mean(axis=-1)
    other_centre = other[..., PALM_POINTS].mean(axis=-1)
    tips = hands[..., :2, [4, 8, 12]]
    level = np.array([0, 1], np.float32)  # Signing centres about a face below the face.

    tracked = np.concatenate([centre, tips[..., 1], tips[..., 2] - centre], axis=-1)
    step = np.diff(tracked, axis=1, prepend=tracked[:, :1])
    step[:, 1:] *= there[:, :-1]
    nearness = np.log(size) * there
    seconds = np.log(rows / RATE, dtype=np.float32)[:, None, None, None]
    return [
        np.ones_like(size),
        np.broadcast_to(seconds, size.shape),
        centre - level,
        tips - level[:, None],
        _length(tips - np.array([[0], [0.25]], np.float32)) - 1,
        (centre - (centre * there).sum(axis=1, keepdims=True) / count) * 2.5,
        np.arcsinh(step * 20) * 0.8,
        (nearness - nearness.sum(axis=1, keepdims=True) / count) * 4,
        np.arcsinh((other_centre - centre) * 2) * both,
        np.arcsinh((other[..., 8] - tips[..., 1]) * 3) * both,
        np.arcsinh((other_centre - tips[..., 1]) * 3) * both,
        np.exp(-3 * _length(tips[..., 1:] - other[..., [8, 12]])) * both * 2,
        both,
    ]


def _length(vectors: Floats) -> Floats:
    """For vectors of shape (..., axes, points)."""
    length: Floats = np.sqrt(np.einsum("...ap,...ap->...p", vectors, vectors))
    return length


def both_hands(features: Floats) -> float:
    """The share of one segment's moments in which both hands are up."""
    return float(features[:, 0, PLACE_FEATURES - 1].mean())


def segment_features(strips: Sequence[Strip]) -> Floats:
    """(N, STEPS, 2, features)."""
    batch = right_handed(np.stack([moments(strip, progress(strip)) for strip in strips]))
    return describe(batch, np.array([len(strip) for strip in strips], np.float32))
