"""The demo's camera. Only pixels leave it: what they say is for the tracker and reader to find."""

import time
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from handsay.avatar.choreography import Choreography, Step, saying, signed, spelled
from handsay.avatar.drawing import draw
from handsay.avatar.letters import shapes_in
from handsay.avatar.movements import open_movements
from handsay.camera.frame import Frame
from handsay.landmarks import Floats
from handsay.packs import AS_SHIPPED, Shelf
from handsay.reading.spelling.speller import FEATURES

SPELLED = "#"
"""Marks a word that is fingerspelled."""
MESSAGES = (
    ("HELLO", "FRIEND"),
    ("#WELCOME",),
    ("MORE", "TEA", "PLEASE"),
    ("GLASSES", "WHERE"),
    ("THANK YOU",),
)
"""Their drawings are read with a wide margin, and none of them raises an alert."""
WORDS = ("WELCOME", "FRIEND", "LOVELY", "DAY")
"""All that it says where the packs for signs have been removed."""
FRAME_SECONDS = 1 / 30


def letter_shapes(packs: Shelf = AS_SHIPPED) -> dict[str, Floats]:
    """Each ASL letter, averaged over the people that the alphabet was trained on."""
    return shapes_in(packs.open("alphabet-ase", FEATURES))


class DemoSigner:
    def __init__(self, choreography: Choreography) -> None:
        self.choreography = choreography

    @classmethod
    def spelling(cls, words: Sequence[str] = WORDS, packs: Shelf = AS_SHIPPED) -> Self:
        """Each word is a message of its own."""
        shapes = letter_shapes(packs)
        return cls(saying(spelled(word, shapes) for word in words))

    @classmethod
    def signing(
        cls, messages: Sequence[Sequence[str]] = MESSAGES, packs: Shelf = AS_SHIPPED
    ) -> Self:
        shapes, movements = letter_shapes(packs), open_movements(packs, "ase")
        if not (movements and packs.has("signs-ase")):
            return cls.spelling(packs=packs)

        def steps(word: str) -> list[Step]:
            return spelled(word[1:], shapes) if word[0] == SPELLED else signed(movements[word])

        return cls(saying([step for word in words for step in steps(word)] for words in messages))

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
