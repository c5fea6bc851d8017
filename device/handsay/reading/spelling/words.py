"""Reads a stream in which everything is spelled."""

from collections.abc import Sequence
from dataclasses import replace

from handsay.body.pose import Pose
from handsay.reading.spelling.held import Held, Pause, ends_word
from handsay.reading.spelling.speller import Speller
from handsay.reading.tokens import Kind, MotionState, Reading, Token

CONTEXT_SECONDS = 3.0
"""A word says nothing about one that starts this long after it."""
GLIMPSE_SECONDS, GLIMPSE_CONFIDENCE = 0.5, 0.15
"""With nobody in view, a first word this brief or this unclear is a hand passing by."""
FEW_SHAPES_CONFIDENCE = 0.35
"""The bar is higher for one or two shapes, which a hand makes whenever it picks something up."""


def letter_token(letter: Held) -> Token:
    """One letter, as `Reading.letter` reports it."""
    kind = Kind.NUMBER if letter.label.isdigit() else Kind.SPELLED
    return Token(kind, letter.label, letter.start, letter.end, letter.confidence, letter.sure)


def is_glimpse(word: Token) -> bool:
    shapes = len(set(word.label))
    brief = shapes == 1 and word.end - word.start < GLIMPSE_SECONDS
    return brief or word.confidence < (GLIMPSE_CONFIDENCE if shapes > 2 else FEW_SHAPES_CONFIDENCE)


class WordReader:
    def __init__(self, speller: Speller) -> None:
        self._speller = speller
        self._letters: list[Held] = []
        self._draft: Token | None = None
        self._completions: tuple[str, ...] = ()
        self._before: Token | None = None
        self._face_seen = False

    def read(self, pose: Pose, state: MotionState) -> Reading:
        self._face_seen |= pose.face_seen and not state.hands_down
        letters = self._speller.follow(pose, state)
        tokens = self._add(letters)
        if ends_word(self._letters, self._speller.pause):
            tokens += self._close(self._speller.pause)
        letter = letter_token(letters[-1]) if letters else None
        draft = (self._draft,) if self._draft else ()
        return Reading(state, tuple(tokens), draft, letter, self._completions)

    def finish(self) -> Reading:
        """As if the hands were lowered. The reader can then start on another stream."""
        pause = self._speller.pause
        letters = self._speller.flush()
        tokens = self._add(letters) + self._close(pause)
        self._before, self._face_seen = None, False
        letter = letter_token(letters[-1]) if letters else None
        return Reading(MotionState.ABSENT, tuple(tokens), letter=letter)

    def _add(self, letters: Sequence[Held]) -> list[Token]:
        tokens = []
        for letter in letters:
            if ends_word(self._letters, letter.pause):
                tokens += self._close(letter.pause)
            self._letters.append(letter)
            before = self._before
            near = before and self._letters[0].start - before.end < CONTEXT_SECONDS
            self._draft = self._speller.word(self._letters, before.label if before and near else "")
            self._completions = self._speller.completions(self._letters) if self._draft else ()
        return tokens

    def _close(self, pause: Pause) -> list[Token]:
        word, letters = self._draft, self._letters
        self._letters, self._draft, self._completions = [], None, ()
        if word is None:
            return []
        word = replace(word, end=max(word.end, pause.start))
        if not (self._face_seen or self._before or letters[0].photo) and is_glimpse(word):
            return []
        self._before = word
        return [word]
