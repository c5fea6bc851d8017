"""What the sign networks see of a segment. Training runs the same code on whole batches."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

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
_BONES = differences(BONES)
_SPANS = differences(list(combinations(_SPAN_POINTS, 2)))
_PALM = np.eye(21, dtype=np.float32)[PALM_POINTS].mean(axis=0)
_CURL = np.eye(21, dtype=np.float32)[[3, 4, 8, 12, 16, 20]].mean(axis=0) - np.eye(21, dtype="f")[0]
_CLUES = np.array([_PALM, _CURL, *differences([(0, 5), (0, 17), (0, 9)])])
_SHARES = np.linspace(0, 1, STEPS)
_MIRROR_SECOND = np.array([1, -1], np.float32)[:, None]


def progress(strip: Strip) -> Floats:
    """How far through the signing each row is: by movement mostly, so that pace matters little."""
    pace = np.minimum(speeds(strip, 3), FULL_PROGRESS) + STILL_PROGRESS
    return pace.cumsum(dtype=np.float32)


def moments(strip: Strip, travelled: Floats, spans: NDArray[np.intp] | None = None) -> Floats:
    """(STEPS, 2, 21, 3), evenly spaced in `travelled`, which `progress` gives.

    With `spans` (N, 2) of first and last rows, there is one such for each.
    """
    ends = travelled[[0, -1] if spans is None else spans].astype(np.float64)
    wanted = ends[..., :1] * (1 - _SHARES) + ends[..., 1:] * _SHARES
    return between_rows(strip, np.interp(wanted, travelled, np.arange(len(strip))))


def between_rows(strip: Strip, places: NDArray[np.float64]) -> Floats:
    """The strip at fractional rows. A hand that is in only one of two rows is taken from that."""
    places = places.round(4)
    rows = places.astype(np.intp)
    before, after = strip[rows], strip[np.ceil(places).astype(np.intp)]
    share = (places - rows).astype(np.float32).reshape(places.shape + (1,) * (strip.ndim - 1))
    between: Floats = before + share * (after - before)
    lost = ~present(between)
    between[lost] = np.fmax(before[lost], after[lost])
    return between


def right_handed(batch: Floats, doubt: Floats | float = 0.0) -> Floats:
    """Moments (N, STEPS, 2, 21, 3) with the leading hand first, mirrored to be a right hand.

    Training passes noise as `doubt`, so that the networks learn both sides of a close call.
    """
    batch = _rejoined(batch)
    hands, there = _by_point(batch)
    centre, curl, index, little, along = _mixed(_CLUES, hands).swapaxes(0, 1)
    height = np.maximum(LOWERED_FACES + 1 - centre[1], 0) * there
    tips = hands[:2, ::4]
    path = np.abs(tips[..., 1:] - tips[..., :-1]).mean(axis=(0, 1))
    effort = height.mean(axis=-1) + (path * there[..., 1:] * there[..., :-1]).sum(axis=-1)
    lead = (effort[:, 1] - effort[:, 0]) / (effort.sum(axis=1) + 1e-6) + doubt / 4 > 0
    used = there.sum(axis=-1) > 0
    lead = np.where(used[:, 0] & used[:, 1], lead, used[:, 1])

    # Three clues to which hand it is: its side of the body, the way that it points across the
    # body, and the way that its fingers curl. The last needs depth, which is often wrong in a fist.
    normal = _cross(index, little)
    twist = (normal * curl).sum(axis=0) / (_length(normal) * _length(curl) + 1e-9)
    pointing = along[0] / (_length(along) + 1e-9)
    leftness = (centre[0].clip(-1, 1) - pointing - 0.6 * (twist * 4).clip(-1, 1)).mean(axis=-1)
    left = (leftness[:, 0] - leftness[:, 1]) * np.where(lead, -1, 1) + doubt > 0

    batch[lead] = batch[lead][:, :, ::-1]
    batch[..., 0] *= np.where(left, np.float32(-1), np.float32(1))[:, None, None, None]
    return batch


def _rejoined(batch: Floats) -> Floats:
    """A copy, in which two hands that are hardly ever seen together are one that changed slots."""
    there = present(batch)
    batch = batch.copy()
    apart = (there[..., 0] & there[..., 1]).sum(axis=1) <= TOGETHER_STEPS
    for index in np.flatnonzero(apart & (there.sum(axis=1).min(axis=1) > 0)):
        usual = int(there[index].sum(axis=0).argmax())
        missing = ~there[index, :, usual]
        batch[index, missing, usual] = batch[index, missing, 1 - usual]
        batch[index, :, 1 - usual] = np.nan
    return batch


def _by_point(batch: Floats) -> tuple[Floats, Floats]:
    """(3, 21, N, 2, STEPS) with zeros for an absent hand, and (N, 2, STEPS) ones for one there.

    With the short axes first, numpy's loops are long, and several times as fast.
    """
    hands = batch.transpose(4, 3, 0, 2, 1).astype(np.float32, order="C")
    lost = np.isnan(hands)
    hands[lost] = 0
    return hands, (~lost[0, 0]).astype(np.float32)


def describe(batch: Floats, rows: Floats) -> Floats:
    """(N, STEPS, 2, features) for `right_handed` moments, taken from `rows` (N,) strip rows.

    The second hand is mirrored too, so that one set of weights reads both.
    """
    hands, there = _by_point(batch)
    hands[0] *= _MIRROR_SECOND
    palm = _mixed(_PALM[None], hands)
    local = hands - palm
    size = _length(local[:, PALM_POINTS]).mean(axis=0) * 3 + 1e-3
    local /= size
    bones = _mixed(_BONES, local)
    bones *= 1.2 / (_length(bones) + 1e-3)
    normal = _cross(local[:, 5] - local[:, 0], local[:, 17] - local[:, 0])
    shape = [local * 1.5, bones, _length(_mixed(_SPANS, local)) * 2 - 1.5, normal * 2]

    parts = [*_place(palm[:2, 0], hands[:2, 4:13:4], size, there, rows), *shape]
    features = np.concatenate([part.reshape(-1, *there.shape) for part in parts])
    features *= there
    features.clip(-LIMIT, LIMIT, out=features)
    return np.ascontiguousarray(features.transpose(1, 3, 2, 0))


def _place(centre: Floats, tips: Floats, size: Floats, there: Floats, rows: Floats) -> list[Floats]:
    """`tips` are those of the thumb and the first two fingers."""
    share = there / np.maximum(there.sum(axis=-1, keepdims=True), 1)
    both = there * there[:, ::-1]
    other_centre, other_tips = centre[..., ::-1, :].copy(), tips[:, 1:, :, ::-1].copy()
    other_centre[0] *= -1
    other_tips[0] *= -1
    index = tips[:, 1]

    def below(points: Floats, faces: float) -> Floats:
        return np.stack([points[0], points[1] - faces])

    tracked = np.concatenate([centre, index, tips[:, 2] - centre])
    step = np.zeros_like(tracked)
    step[..., 1:] = (tracked[..., 1:] - tracked[..., :-1]) * there[..., :-1]
    nearness = np.log(size)
    seconds = np.log(rows / RATE, dtype=np.float32)[:, None, None]
    return [
        there,
        there * seconds,
        below(centre, 1),  # Signing centres about a face below the face.
        below(tips, 1),
        _length(below(tips, 0.25)) - 1,
        (centre - (centre * share).sum(axis=-1, keepdims=True)) * 2.5,
        np.arcsinh(step * 20) * 0.8,
        (nearness - (nearness * share).sum(axis=-1, keepdims=True)) * 4,
        np.arcsinh((other_centre - centre) * 2) * both,
        np.arcsinh((other_tips[:, 0] - index) * 3) * both,
        np.arcsinh((other_centre - index) * 3) * both,
        np.exp(-3 * _length(tips[:, 1:] - other_tips)) * both * 2,
        both,
    ]


def _mixed(weights: Floats, hands: Floats) -> Floats:
    """Weighted sums (sums, 21) of the points of `_by_point` hands."""
    sums: Floats = weights @ hands.reshape(3, 21, -1)
    return sums.reshape(3, -1, *hands.shape[2:])


def _length(vectors: Floats) -> Floats:
    length: Floats = np.sqrt(np.einsum("a...,a...->...", vectors, vectors))
    return length


def _cross(a: Floats, b: Floats) -> Floats:
    product: Floats = a[[1, 2, 0]] * b[[2, 0, 1]] - a[[2, 0, 1]] * b[[1, 2, 0]]
    return product


def both_hands(features: Floats) -> float:
    """The share of one segment's moments in which both hands are up."""
    return float(features[:, 0, PLACE_FEATURES - 1].mean())


def segment_features(strips: Sequence[Strip]) -> Floats:
    """(N, STEPS, 2, features)."""
    batch = right_handed(np.stack([moments(strip, progress(strip)) for strip in strips]))
    return describe(batch, np.array([len(strip) for strip in strips], np.float32))
