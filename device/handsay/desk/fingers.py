"""Picks a numbered choice by one, two or three fingers held up, in any language."""

import math

import numpy as np

from handsay.body.pose import Pose
from handsay.landmarks import Floats
from handsay.reading.handshape import hand_size, length_of
from handsay.reading.tokens import MotionState

HOLD_SECONDS = 0.8
"""Longer than the holds inside signs such as ONE and SEE."""
ARRIVAL_SECONDS = 1.5
"""The hold must begin this soon after the hand comes up. Later, it is part of new signing."""
STRAIGHT = 1.25
"""A finger is out when its tip is this many times as far from the wrist as its knuckle is."""
THUMB_OUT = 1.0
"""In palm lengths, from the thumb's tip to the ring finger's knuckle."""
UPRIGHT = 0.7
"""The least upward share of the index finger's direction: pointing at someone is no pick."""
COUNTS: dict[tuple[bool, ...], int] = {
    (False, True, False, False, False): 1,
    (False, True, True, False, False): 2,
    (True, True, True, False, False): 3,
    (False, True, True, True, False): 3,
}
"""From the thumb to the little finger. Three is ASL's, or the one that hearing people show."""


def fingers_up(hand: Floats) -> int | None:
    reach = length_of(hand - hand[0])
    thumb = length_of(hand[4] - hand[13]) > THUMB_OUT * hand_size(hand)
    fingers = reach[8::4] > STRAIGHT * reach[5::4]
    index = hand[8] - hand[5]
    if not -index[1] > UPRIGHT * length_of(index):
        return None
    return COUNTS.get((bool(thumb), *map(bool, fingers)))


class FingerPick:
    """It follows the hands only while a choice is on offer."""

    def __init__(self) -> None:
        self._began = math.inf
        """When the hand came up, or left the sign that it was holding."""
        self._armed = False
        self._count: int | None = None
        self._since = 0.0

    def follow(self, pose: Pose, state: MotionState, offered: bool) -> int | None:
        """The number, once, when it has been held long enough."""
        if not offered:
            self._armed, self._count, self._began = False, None, math.inf
            return None
        if state.hands_down or (state is MotionState.HOLDING and self._began == math.inf):
            self._armed, self._count, self._began = True, None, math.inf
        elif self._armed:
            self._began = min(self._began, pose.time)
            hand = pose.hands[pose.dominant]
            steady = state is MotionState.HOLDING and not np.isnan(hand[0, 0])
            if (count := fingers_up(hand) if steady else None) != self._count:
                self._count, self._since = count, pose.time
            prompt = self._since - self._began <= ARRIVAL_SECONDS
            if count and prompt and pose.time - self._since >= HOLD_SECONDS:
                self._armed = False
                return count
        return None
