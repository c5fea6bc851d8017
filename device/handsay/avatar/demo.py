"""The demo's camera. Only pixels leave it: what they say is for the tracker and reader to find."""

import time
from collections.abc import Iterator, Sequence

import numpy as np

from handsay.avatar.choreography import spelling
from handsay.avatar.drawing import draw
from handsay.camera.frame import Frame
from handsay.packs import open_pack
from handsay.reading.spelling.speller import FEATURES

WORDS = ("HI", "WELCOME", "FRIEND", "LOVELY", "DAY")
FRAME_SECONDS = 1 / 30


class DemoSigner:
    def __init__(self, words: Sequence[str] = WORDS) -> None:
        poses = open_pack("alphabet-ase", FEATURES).arrays("poses.npz")
        shapes = dict(zip(poses["labels"].tolist(), poses["hands"].astype(np.float32), strict=True))
        self.choreography = spelling(words, shapes)
        self.seconds = self.choreography.seconds
        """Until it starts again."""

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
