"""How likely a run of letters is: as a known word, as a word-like one, or as a code."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from handsay.packs import Pack

WORDS = "words.npz"
HOUSEHOLD_SHARE = 0.25
"""The household's words together, against all others."""
HOUSEHOLD_WORD_SHARE = 0.02
"""And the most that one of them gets."""
_AFTER_ALL = chr(0x10FFFF)


class WordList:
    """Words with their chances, looked up by prefix."""

    def __init__(self, words: Sequence[str], chances: NDArray[np.float64]) -> None:
        """`words` is sorted."""
        self._words = words
        self._chances = chances
        self._before = np.concatenate([[0], np.cumsum(chances)])

    def _span(self, prefix: str) -> tuple[int, int]:
        return bisect_left(self._words, prefix), bisect_left(self._words, prefix + _AFTER_ALL)

    def chance(self, word: str) -> float:
        index = bisect_left(self._words, word)
        known = index < len(self._words) and self._words[index] == word
        return float(self._chances[index]) if known else 0.0

    def chance_of_prefix(self, prefix: str) -> float:
        first, last = self._span(prefix)
        return float(self._before[last] - self._before[first])

    def likeliest(self, prefix: str, count: int) -> list[tuple[float, str]]:
        first, last = self._span(prefix)
        order = first + np.argsort(-self._chances[first:last], kind="stable")[:count]
        return [(float(self._chances[index]), self._words[index]) for index in order]


class Lexicon:
    def __init__(
        self, letters: str, common: WordList, trigrams: NDArray[np.float16], own: Sequence[str]
    ) -> None:
        """`trigrams[a, b, c]` is the chance of c after a and b; the last index is a word's edge."""
        self._index = {letter: index for index, letter in enumerate(letters)}
        self._trigrams = trigrams.astype(np.float32)
        parts = {part for entry in own for part in entry.upper().split()}
        spelled = sorted({"".join(filter(str.isalnum, part)) for part in parts} - {""})
        share = min(HOUSEHOLD_SHARE / max(len(spelled), 1), HOUSEHOLD_WORD_SHARE)
        self._lists = common, WordList(spelled, np.full(len(spelled), share))

    @classmethod
    def of(cls, pack: Pack, own: Sequence[str]) -> Self:
        arrays = pack.arrays(WORDS)
        words = arrays["words"].tobytes().decode().split()
        common = WordList(words, np.exp(arrays["log_chances"].astype(np.float64)))
        return cls(pack.parameters["letters"], common, arrays["trigrams"], own)

    def chance(self, word: str) -> float:
        return sum(words.chance(word) for words in self._lists)

    def chance_of_prefix(self, prefix: str) -> float:
        return sum(words.chance_of_prefix(prefix) for words in self._lists)

    def chance_of_next(self, prefix: str, letter: str) -> float:
        """By the look of words in general. An empty `letter` is the end of the word."""
        if letter and letter not in self._index:
            return 0.0
        place = (self._index.get(part, -1) for part in (prefix[-2:-1], prefix[-1:], letter))
        return float(self._trigrams[tuple(place)])

    def likeliest(self, prefix: str, count: int) -> list[tuple[float, str]]:
        return [entry for words in self._lists for entry in words.likeliest(prefix, count)]
