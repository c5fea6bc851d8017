"""Where the face is: the origin and the unit of every pose."""

import math

import numpy as np

from handsay.landmarks import Floats, palm_centre, palm_length

PLACE_SECONDS = 0.25
"""Smoothing of the face's place. Longer hides detector jitter; shorter follows a leaning body."""
SIZE_SECONDS = 0.8
"""Smoothing of its size, which changes slowly and jumps when a hand covers the face."""
FORGET_SECONDS = 3.0
"""With neither face nor hand in view for this long, the next person starts afresh."""
PALM_IN_FACES = 0.55
USUAL_FACE_Y = 0.3
"""Picture heights from the top at which people tend to frame their face."""
RESCALE_RATIO = 1.7
"""An estimate stands until a palm disagrees with it this much: a drifting one looks like motion."""


class FaceAnchor:
    """The smoothed face, the last one seen, or an estimate from the hands."""

    def __init__(self) -> None:
        self.seen = False
        self._box: Floats | None = None
        self._unseen_seconds = 0.0

    def update(self, head: Floats, hands: Floats, elapsed: float) -> Floats | None:
        """Centre x, y and height in picture heights. `hands` holds only the hands in view."""
        found = bool(np.isfinite(head).all() and head[2] > 0)
        self._unseen_seconds = 0.0 if found or len(hands) else self._unseen_seconds + elapsed
        if self._unseen_seconds > FORGET_SECONDS:
            self._box, self.seen = None, False
        if found:
            self._follow(head, elapsed)
        elif len(hands) and not self.seen:
            self._estimate(hands)
        return self._box

    def _follow(self, head: Floats, elapsed: float) -> None:
        if self._box is None or not self.seen:
            self._box, self.seen = head, True
            return
        place = -math.expm1(-elapsed / PLACE_SECONDS)
        size = -math.expm1(-elapsed / SIZE_SECONDS)
        self._box = self._box + np.array([place, place, size], np.float32) * (head - self._box)

    def _estimate(self, hands: Floats) -> None:
        size = float(palm_length(hands).max()) / PALM_IN_FACES
        if self._box is None or not 1 / RESCALE_RATIO < size / self._box[2] < RESCALE_RATIO:
            self._box = np.array([palm_centre(hands)[:, 0].mean(), USUAL_FACE_Y, size], np.float32)
