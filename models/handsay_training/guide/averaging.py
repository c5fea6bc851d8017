"""One movement from the signers who make a sign in the same way."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from handsay.avatar.movements import ROW_SECONDS
from handsay.landmarks import Floats, absent
from handsay.reading.signs.features import right_handed
from handsay.reading.signs.strip import Strip, present
from handsay_training.alphabets import anatomy
from handsay_training.guide.alignment import MOMENTS, Alignment, Performance, align, resampled

FEWEST_SIGNERS = 2
SAME_VARIANT = 0.88
"""Performances further apart than this are different signs for one word, and are not mixed."""
NEARLY = 1.3
"""But a sign's nearest two will do if they are this close: tracking errors alone can part them."""
SAME_VIDEO = 0.12
"""Closer than this, it is one video filed under two signers."""
UNSEEN_COST = 0.3
"""Added to the distance of a performance that is all filled in."""
JITTER_MOMENTS, SWEEP_MOMENTS = 0.6, 3.0
"""Movement between these two time scales is taps, nods and shakes, which averaging flattens."""
MOST_GAIN = 2.0


class Average(NamedTuple):
    stroke: Strip
    """With a row every `ROW_SECONDS`."""
    signers: int


def averages(performances: Sequence[Performance]) -> Iterator[Average]:
    """One around each performance that others agree with, the most widely shared first."""
    alignment = align(performances)
    unseen = UNSEEN_COST * np.array([performance.unseen for performance in performances])
    distances = alignment.distances + unseen + unseen[:, None]
    groups = [
        _company(model, distances[model], alignment, performances)
        for model in range(len(performances))
    ]
    groups.sort(key=lambda group: (distances[group[0], group[1:]] - NEARLY).sum())
    for group in groups:
        if len(group) >= FEWEST_SIGNERS:
            hands = alignment.hands[group[0], group]
            seconds = np.array([performances[member].seconds for member in group])
            times = alignment.moments[group[0], group] / (MOMENTS - 1) * seconds[:, None]
            yield Average(_mean_stroke(hands, times.astype(np.float32)), len(group))


def _company(
    model: int, distances: Floats, alignment: Alignment, performances: Sequence[Performance]
) -> list[int]:
    """The model, then each other signer's nearest performance if it is of the same variant."""
    group = [model]
    for other in np.argsort(distances).tolist():
        near = distances[other] < SAME_VARIANT
        if len(group) < FEWEST_SIGNERS:  # Each of the model's hands needs one to be averaged with.
            hands = [present(performances[one].hands[0]).sum() for one in (model, other)]
            near = distances[other] < NEARLY and hands[0] == hands[1]
        known = any(performances[member].signer == performances[other].signer for member in group)
        if near and not known and alignment.distances[group, other].min() > SAME_VIDEO:
            group.append(other)
    return group


def _mean_stroke(hands: Floats, times: Floats) -> Strip:
    """`hands` is (signers, MOMENTS, 2, 21, 3), and `times` is when each signer got there."""
    mean = absent(MOMENTS, 2, 21, 3)
    for slot in (0, 1):
        seen = hands[present(hands)[:, 0, slot], :, slot]
        if len(seen) >= max(FEWEST_SIGNERS, len(hands) / 3):
            mean[:, slot] = _mean_hand(seen)
    time = times.mean(axis=0)
    rows = max(2, round((time[-1] - time[0]) / ROW_SECONDS) + 1)
    stroke = resampled(mean, time, np.linspace(float(time[0]), float(time[-1]), rows))
    handed: Strip = right_handed(stroke[np.newaxis])[0]
    return handed


def _mean_hand(hands: Floats) -> Floats:
    """From (signers, MOMENTS, 21, 3). Its small movements are as large as the signers' are."""
    mean = anatomy.average(hands, np.ones(len(hands)))  # A mean of points would shrink the fingers.
    mean += (hands.mean(axis=(0, 2)) - mean.mean(axis=1))[:, None] * [1, 1, 0]
    gain = np.median([_taps(hand)[..., :2].std() for hand in hands]) / _taps(mean)[..., :2].std()
    return _blurred(mean, SWEEP_MOMENTS) + _taps(mean) * np.float32(np.clip(gain, 1, MOST_GAIN))


def _taps(hand: Floats) -> Floats:
    return _blurred(hand, JITTER_MOMENTS) - _blurred(hand, SWEEP_MOMENTS)


def _blurred(hand: Floats, moments: float) -> Floats:
    flat = cv2.GaussianBlur(hand.reshape(MOMENTS, -1), (1, 0), 0, sigmaY=moments)
    return np.asarray(flat, np.float32).reshape(hand.shape)
