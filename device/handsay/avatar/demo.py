"""The demo's camera. Only pixels leave it: what they say is for the tracker and reader to find."""

import time
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from handsay.avatar.choreography import Choreography, spelling
from handsay.avatar.drawing import draw
from handsay.camera.frame import Frame
from handsay.landmarks import Floats
from handsay.packs import open_pack
from handsay.reading.spelling.speller import FEATURES

WORDS = ("WELCOME", "FRIEND", "LOVELY", "DAY")
FRAME_SECONDS = 1 / 30


def letter_shapes() -> dict[str, Floats]:
    """Each ASL letter, averaged over the people that the alphabet was trained on."""
    poses = open_pack("alphabet-ase", FEATURES).arrays("poses.npz")
    return dict(zip(poses["labels"].tolist(), poses["hands"].astype(np.float32), strict=True))


class DemoSigner:
    def __init__(self, choreography: Choreography) -> None:
        self.choreography = choreography

    @classmethod
    def spelling(cls, words: Sequence[str] = WORDS) -> Self:
        return cls(spelling(words, letter_shapes()))

    def frame(self, at_seconds: float) -> Frame:
        return Frame(at_seconds, draw(self.choreography.at(at_seconds)))

    def film(self, seconds: float, frame_seconds: float = FRAME_SECONDS) -> Iterator[Frame]:
        """Every frame, as fast as they are asked for."""
        return map(self.frame, np.arange(0, seconds, frame_seconds).tolist())

    def live(self) -> Iterator[Frame]:
        """The present moment, whenever it is asked for, like a camera."""
        start = time.monotonic()
        while True:
            now = time.monotonic()
            yield self.frame(now - start)
            time.sleep(max(0.0, now + FRAME_SECONDS - time.monotonic()))
