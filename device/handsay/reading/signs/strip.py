"""Raised hands at an even rate, whatever the camera's was."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from handsay.body.pose import Pose
from handsay.landmarks import Floats, absent
from handsay.reading.motion import LOWERED_FACES, drop

RATE = 30
"""Rows a second."""
BRIDGE_SECONDS = 0.35
"""A hand seen twice within this long is taken to have moved straight between the two."""

Strip = Floats
"""(rows, 2, 21, 3): `Pose.hands` at `RATE`, with NaN for a hand that is absent or lowered."""


def raised_hands(pose: Pose) -> Floats:
    """The pose's hands, less any that is lowered or only filled in."""
    hands = pose.hands.copy()
    hands[np.array(pose.filled) | ((drop(hands) > LOWERED_FACES) & pose.face_seen)] = np.nan
    return hands


def make_strip(times: Sequence[float], hands: Sequence[Floats], start: float, rows: int) -> Strip:
    """`rows` rows from `start`, interpolated from `raised_hands` at `times`."""
    strip = absent(rows, 2, 21, 3)
    wanted = start + np.arange(rows) / RATE
    every_time, every_hand = np.asarray(times), np.asarray(hands).reshape(-1, 2, 21, 3)
    for slot in (0, 1):
        seen = ~np.isnan(every_hand[:, slot, 0, 0])
        if not seen.any():
            continue
        time, hand = every_time[seen], every_hand[seen, slot]
        place = np.interp(wanted, time, np.arange(len(time)))
        before, after = np.floor(place).astype(int), np.ceil(place).astype(int)
        nearest = np.minimum(np.abs(wanted - time[before]), np.abs(time[after] - wanted))
        gap = time[after] - time[before]
        known = ((gap > 0) & (gap <= BRIDGE_SECONDS)) | (nearest < 0.6 / RATE)
        share = np.where(gap <= BRIDGE_SECONDS, place - before, np.round(place - before))
        between = hand[before] + share[:, None, None] * (hand[after] - hand[before])
        strip[known, slot] = between[known]
    return strip


def whole_strip(poses: Sequence[Pose]) -> Strip:
    """A clip from the first raised hand to the last. It is empty if there is none."""
    if not poses:
        return absent(0, 2, 21, 3)
    times = [pose.time for pose in poses]
    rows = round((times[-1] - times[0]) * RATE) + 1
    return trimmed(make_strip(times, [raised_hands(pose) for pose in poses], times[0], rows))


def trimmed(strip: Strip) -> Strip:
    """Without the empty rows at either end."""
    rows = np.flatnonzero(shown(strip))
    return strip[rows[0] : rows[-1] + 1] if len(rows) else strip[:0]


def present(strip: Strip) -> NDArray[np.bool_]:
    """(..., 2): whether each hand is there."""
    there: NDArray[np.bool_] = ~np.isnan(strip[..., 0, 0])
    return there


def shown(strip: Strip) -> NDArray[np.bool_]:
    """(rows,): whether any hand is there."""
    there = present(strip)
    return there[..., 0] | there[..., 1]


def speeds(strip: Strip, span: int) -> Floats:
    """(rows,): face heights a second of the faster hand, over `span` rows each side."""
    rows = np.arange(len(strip))
    points = strip[:, :, ::4, :2]  # the wrist and the fingertips
    early, late = np.maximum(rows - span, 0), np.minimum(rows + span, len(strip) - 1)
    moved = np.sqrt(np.square(points[late] - points[early]).sum(axis=-1)).mean(axis=-1)
    faster = np.fmax(np.fmax(moved[:, 0], moved[:, 1]), 0)
    speed: Floats = (faster * RATE / np.maximum(late - early, 1)).astype(np.float32)
    return speed
