"""Follows one signer's landmarks and gives their pose."""

import math

import numpy as np

from handsay.body.anchor import FaceAnchor
from handsay.body.pose import Pose
from handsay.body.slots import HandSlots
from handsay.landmarks import (
    LEFT_EAR,
    NOSE,
    RIGHT_EAR,
    Floats,
    Landmarks,
    palm_centre,
    palm_length,
)

TAKE_OVER_FACES = 0.5
"""The other hand becomes dominant once it is this much higher, so level hands do not flicker."""
PASSER_BY_PALM = 0.045
"""Picture heights. A smaller hand with no face to it is someone crossing the room."""
USUAL_STEP_SECONDS = 1 / 30
"""How far time moves on when the source's clock does not."""


class Body:
    def __init__(self) -> None:
        self._anchor = FaceAnchor()
        self._slots = HandSlots()
        self._dominant = 0
        self._time: float | None = None
        self._clock_offset = 0.0

    def follow(self, landmarks: Landmarks) -> Pose:
        time, elapsed = self._advance(landmarks.time)
        hands = landmarks.hands[np.isfinite(landmarks.hands).all(axis=(1, 2))]
        palms = palm_length(hands)
        head_turn = math.nan
        face = self._anchor.update(landmarks.head, hands[palms > 0], elapsed)
        # A photo's hand was put there on purpose.
        hands = hands[palms > (PASSER_BY_PALM if elapsed and not self._anchor.seen else 0)]
        if face is not None:
            hands = (hands - np.array([face[0], face[1], 0], np.float32)) / face[2]
            across = landmarks.face[:, 0]
            head_turn = float((across[NOSE] - (across[LEFT_EAR] + across[RIGHT_EAR]) / 2) / face[2])
        hands, filled = self._slots.assign(time, hands)
        return Pose(time, hands, self._choose_dominant(hands), self._anchor.seen, head_turn, filled)

    def _advance(self, stamp: float) -> tuple[float, float]:
        """The pose's time and the seconds since the last, carrying on if the clock steps back."""
        before = self._time
        time = stamp + self._clock_offset
        if before is not None and time < before:
            time = before + USUAL_STEP_SECONDS
            self._clock_offset = time - stamp
        self._time = time
        return time, 0.0 if before is None else time - before

    def _choose_dominant(self, hands: Floats) -> int:
        depth = [math.inf if math.isnan(y) else y for y in palm_centre(hands)[:, 1].tolist()]
        if depth[1 - self._dominant] < depth[self._dominant] - TAKE_OVER_FACES:
            self._dominant = 1 - self._dominant
        return self._dominant
