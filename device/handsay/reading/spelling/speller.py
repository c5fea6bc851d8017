"""The way in to fingerspelling: poses to letters, and letters to words."""

from collections.abc import Sequence

import numpy as np

from handsay.body.pose import Pose
from handsay.errors import InputError
from handsay.landmarks import Floats
from handsay.network import Network
from handsay.packs import Pack
from handsay.reading.example import Example
from handsay.reading.spelling import rhythm
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.decoder import Decoder
from handsay.reading.spelling.held import Held, Pause
from handsay.reading.spelling.holds import HoldFinder
from handsay.reading.spelling.lexicon import Lexicon
from handsay.reading.spelling.personal import PersonalLetters
from handsay.reading.spelling.shapes import ShapeReader
from handsay.reading.spelling.ticks import Ticker
from handsay.reading.tokens import MotionState, Token

FEATURES = 1
"""Raise it when the input of either network changes."""
STALL_SECONDS = 2.0
"""With no frame for this long, what the hand did meanwhile is not guessed."""


class Speller:
    def __init__(
        self,
        pack: Pack,
        *,
        digits_only: bool = False,
        words: Sequence[str] = (),
        examples: Sequence[Example] = (),
    ) -> None:
        """`words` is the household's list. Examples of anything but `symbols` are ignored."""
        self._alphabet = Alphabet.of(pack.parameters)
        self.symbols = self._alphabet.symbols
        if digits_only and not self._alphabet.digits:
            raise InputError(f"The pack {pack.name} has no digits. Choose another mode.")
        self._digits_only = digits_only
        self._shapes = PersonalLetters(pack, ShapeReader.of(pack, digits_only), examples)
        self._network = Network(pack.read(rhythm.MODEL))
        self._decoder = Decoder(self._alphabet, Lexicon.of(pack, words), digits_only)
        self._time: float | None = None
        self._photo: tuple[float, Floats] | None = None
        """The stream's only frame, until a second one comes."""
        self._reset()

    @property
    def pause(self) -> Pause:
        """The time since a letter was last held, for `ends_word`."""
        return self._holds.pause

    def follow(self, pose: Pose, state: MotionState) -> list[Held]:
        """The letters committed on this frame."""
        slot = pose.dominant
        hand = pose.hands[slot]
        in_view = bool(np.isfinite(hand).all())
        first = self._time is None
        elapsed = 0.0 if self._time is None else pose.time - self._time
        self._time = pose.time
        self._photo = (
            (pose.time, hand) if first and in_view and state is not MotionState.RESTING else None
        )
        letters = []
        if state.hands_down or not in_view or elapsed > STALL_SECONDS:
            letters = self._drain()
            self._holds.wait(pose.time, elapsed)
        elif not pose.filled[slot]:
            for time, between in self._ticker.until(pose.time, hand):
                evidence, no_letter = self._shapes.read(between[None])
                if beat := self._rhythm.follow(time, between, evidence[0], no_letter[0]):
                    letters += self._holds.follow(beat)
            self._raised = True
        return letters

    def flush(self) -> list[Held]:
        """Ends the stream and starts afresh. A stream of one frame is read as a photo."""
        if self._photo:
            time, hand = self._photo
            evidence, no_letter = self._shapes.read(hand[None])
            letters = [self._holds.photo(time, evidence[0], float(no_letter[0]))]
        else:
            letters = self._drain()
        self._reset()
        return letters

    def word(self, letters: Sequence[Held], after: str = "") -> Token | None:
        """The word or number that the letters make, or None if they are only noise.

        `after` is the label of the token before it: V after ROOM is 2.
        """
        return self._decoder.word(letters, after)

    def completions(self, letters: Sequence[Held]) -> tuple[str, ...]:
        """Longer words that the letters may become, likeliest first."""
        return self._decoder.completions(letters)

    def _reset(self) -> None:
        self._holds = HoldFinder(self._alphabet, self._digits_only)
        self._time = self._photo = None
        self._await_hand()

    def _await_hand(self) -> None:
        self._ticker = Ticker()
        self._rhythm = rhythm.Rhythm(self._alphabet, self._network)
        self._raised = False

    def _drain(self) -> list[Held]:
        if not self._raised:
            return []
        letters = [letter for beat in self._rhythm.drain() for letter in self._holds.follow(beat)]
        self._await_hand()
        return letters + self._holds.release()
