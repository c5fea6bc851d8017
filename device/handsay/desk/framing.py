"""Whether someone is there, and what would help the camera to see them."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from handsay.events import Events
from handsay.landmarks import FINGERTIPS
from handsay.preview import View

LOOK_SECONDS = 0.2
STEADY_SECONDS = 1.0
"""A hint must hold this long to be shown or taken down, so that it does not flicker."""
EDGE_SECONDS = 0.4
"""Hands pass the edge more briefly than that."""
DARK_LEVEL = 40
"""Of 255, for the brightest twentieth of the picture."""
FAR_FACE = 0.08
"""Picture heights. Behind a smaller face, a palm is under 20 pixels at 480."""


class Hint(StrEnum):
    DARK = "dark"
    FAR = "far"
    EDGE = "edge"
    NO_FACE = "no face"


@dataclass(frozen=True)
class Framing:
    """Standing."""

    present: bool = False
    hint: Hint | None = None


def framing_of(view: View) -> Framing:
    hands = view.landmarks.hands[np.isfinite(view.landmarks.hands[:, 0, 0])]
    face_height = float(view.landmarks.head[2])
    present = bool(len(hands)) or not math.isnan(face_height)
    if view.pixels is None:
        return Framing(present)
    height, width = view.pixels.shape[:2]
    x, y = hands[:, FINGERTIPS, 0], hands[:, FINGERTIPS, 1]
    if np.percentile(view.pixels[::24, ::24, 1], 95) < DARK_LEVEL:
        return Framing(present, Hint.DARK)
    if face_height < FAR_FACE:
        return Framing(present, Hint.FAR)
    # Hands at rest leave by the bottom, which is no fault.
    if ((x < 0) | (x > width / height) | (y < 0)).any():
        return Framing(present, Hint.EDGE)
    return Framing(present, Hint.NO_FACE if present and math.isnan(face_height) else None)


class FramingWatch:
    def __init__(self, events: Events) -> None:
        self._events = events
        self.latest = self._shown = Framing()
        self._since = self._looked_at = -math.inf
        events.publish(self._shown, standing=True)

    def follow(self, view: View, now: float) -> None:
        if now - self._looked_at < LOOK_SECONDS:
            return
        before, self.latest, self._looked_at = self.latest, framing_of(view), now
        if self.latest != before:
            self._since = now
        steady = EDGE_SECONDS if self.latest.hint is Hint.EDGE else STEADY_SECONDS
        if self.latest != self._shown and now - self._since >= steady:
            self._shown = self.latest
            self._events.publish(self._shown, standing=True)
