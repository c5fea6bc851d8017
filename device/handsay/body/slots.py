"""Keeps each hand in its own slot from frame to frame."""

import math

import numpy as np

from handsay.landmarks import Floats, absent, palm_centre, palm_length

FILL_SECONDS = 0.25
"""A lost hand stays where it was for this long. Longer bridges blur; shorter sees it leave."""
MEMORY_SECONDS = 1.0
"""A slot's last place fades to its own side of the body over this long."""
SIDES = np.array([[-0.9, 2.5], [0.9, 2.5]], np.float32)
"""Face heights: where each slot's hand is expected to come from."""
EMPTY_SLOT_FACES = 1.2
"""Added to the distance from an empty slot, so that a fast hand is not taken for a new one."""
SAME_HAND_PALMS = 0.2
"""Two hands whose points are this close on average are one hand, reported twice."""


class HandSlots:
    def __init__(self) -> None:
        self._hands = absent(2, 21, 3)
        self._places = SIDES.copy()
        self._seen_at = np.full(2, -math.inf)

    def assign(self, time: float, hands: Floats) -> tuple[Floats, tuple[bool, bool]]:
        """Both slots, and which are filled in, given the hands in view in face heights."""
        if len(hands) == 2 and _same_hand(hands):
            hands = hands[:1]
        if len(hands):
            places = palm_centre(hands)
            slots = self._nearest_slots(time, places)
            self._hands[slots], self._places[slots], self._seen_at[slots] = hands, places, time
        age = time - self._seen_at
        self._hands[age > FILL_SECONDS] = np.nan
        first, second = ((age > 0) & (age <= FILL_SECONDS)).tolist()
        return self._hands.copy(), (first, second)

    def _nearest_slots(self, time: float, places: Floats) -> list[int]:
        faded = np.minimum((time - self._seen_at) / MEMORY_SECONDS, 1)
        expected = self._places + faded[:, None] * (SIDES - self._places)
        cost = np.linalg.norm(places[:, None] - expected, axis=-1) + faded * EMPTY_SLOT_FACES
        if len(places) == 1:
            return [int(cost[0].argmin())]
        return [0, 1] if cost[0, 0] + cost[1, 1] <= cost[0, 1] + cost[1, 0] else [1, 0]


def _same_hand(hands: Floats) -> bool:
    apart = np.linalg.norm(hands[0, :, :2] - hands[1, :, :2], axis=-1).mean()
    return bool(apart < SAME_HAND_PALMS * palm_length(hands).max())
