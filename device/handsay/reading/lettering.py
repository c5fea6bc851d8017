"""Words in a two-handed alphabet, such as BSL's, whose letters are read as signs."""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace

from handsay.body.pose import Pose
from handsay.reading.reader import TokenReader
from handsay.reading.tokens import Alternative, Kind, MotionState, Reading, Token

WORD_GAP_SECONDS = 1.6
"""Letters further apart are two words. It leaves room for the pause that doubles a letter."""
LONGEST_WORD = 32
ALTERNATIVES = 4


class Lettering:
    """Joins the letters that follow each other into one spelled token."""

    def __init__(self, signs: TokenReader, letters: Collection[str]) -> None:
        self._signs, self._letters = signs, frozenset(letters)
        self._unfinished: list[Token] = []

    def read(self, pose: Pose, state: MotionState) -> Reading:
        return self._joined(self._signs.read(pose, state), last=False)

    def finish(self) -> Reading:
        return self._joined(self._signs.finish(), last=True)

    def _joined(self, reading: Reading, last: bool) -> Reading:
        runs = self._runs([*self._unfinished, *reading.tokens])
        may_grow = runs and not last and runs[-1][-1].label in self._letters
        self._unfinished = runs.pop() if may_grow else []
        draft = self._runs([*self._unfinished, *reading.draft])
        return replace(
            reading, tokens=tuple(map(self._word, runs)), draft=tuple(map(self._word, draft))
        )

    def _runs(self, tokens: Iterable[Token]) -> list[list[Token]]:
        runs: list[list[Token]] = []
        for token in tokens:
            run = runs[-1] if runs else []
            if (
                0 < len(run) < LONGEST_WORD
                and {run[-1].label, token.label} <= self._letters
                and token.start - run[-1].end < WORD_GAP_SECONDS
            ):
                run.append(token)
            else:
                runs.append([token])
        return runs

    def _word(self, run: list[Token]) -> Token:
        if run[0].label not in self._letters:
            return run[0]
        word = "".join(token.label for token in run)
        confidence = math.prod(token.confidence for token in run)
        others = [
            Alternative(
                word[:at] + other.label + word[at + 1 :],
                confidence * other.confidence / max(token.confidence, 1e-9),
            )
            for at, token in enumerate(run)
            for other in token.alternatives
            if len(run) == 1 or other.label in self._letters
        ]
        others.sort(key=lambda other: -other.confidence)
        sure = all(token.sure for token in run)
        return Token(
            Kind.SPELLED,
            word,
            run[0].start,
            run[-1].end,
            confidence,
            sure,
            (*others[:ALTERNATIVES],),
        )
