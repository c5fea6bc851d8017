"""What people spell: known words, word-like ones, codes and numbers."""

from dataclasses import dataclass
from typing import Self

from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.lexicon import Lexicon

KNOWN_SHARE, WORDLIKE_SHARE, CODE_SHARE, NUMBER_SHARE = 0.45, 0.08, 0.35, 0.12
"""The share of codes is what protects a string that looks like no word."""
CUED_NUMBER_SHARE = 2.0
"""Numbers after a word such as ROOM, or after another number."""
LONE_TWIN, LONE_NEAR_TWIN = 0.01, 0.5
"""With no such cue, a lone V is the letter, and a lone 1 may well be D."""
NOTHING = 0.25
"""The weight of reading no letter at all. Higher drops more lone doubtful letters."""
GOES_ON = 0.7
"""The chance that a code or number has another symbol. Every symbol is as likely as any other."""
SWITCHES = 0.01
"""The chance that a code goes from letters to digits, or back."""


@dataclass(frozen=True)
class Prefix:
    """Some text, and its chance as the start of each kind of thing."""

    text: str
    known: float
    wordlike: float
    code: float
    number: float
    cued: bool

    @classmethod
    def empty(cls, cued: bool, digits_only: bool) -> Self:
        if digits_only:
            return cls("", 0, 0, 0, 1, cued=True)
        number = CUED_NUMBER_SHARE if cued else NUMBER_SHARE
        return cls("", KNOWN_SHARE, WORDLIKE_SHARE, CODE_SHARE, number, cued)

    @property
    def chance(self) -> float:
        return self.known + self.wordlike + self.code + self.number


class Priors:
    def __init__(self, alphabet: Alphabet, lexicon: Lexicon) -> None:
        self._alphabet, self._lexicon = alphabet, lexicon
        self._lone = dict.fromkeys(alphabet.twins, LONE_TWIN)
        self._lone |= dict.fromkeys(alphabet.near_twins, LONE_NEAR_TWIN)

    def extend(self, prefix: Prefix, symbol: str) -> Prefix:
        text, digit = prefix.text + symbol, symbol.isdigit()
        even = GOES_ON / len(self._alphabet.digits if digit else self._alphabet.letters)
        # A number can be a dose, so no list of words has a say in it.
        listed = prefix.known > 0 and not text.isdigit()
        return Prefix(
            text,
            KNOWN_SHARE * self._lexicon.chance_of_prefix(text) if listed else 0,
            prefix.wordlike * self._lexicon.chance_of_next(prefix.text, symbol),
            prefix.code * even * (1 if digit == prefix.text[-1:].isdigit() else SWITCHES),
            prefix.number * even * digit,
            prefix.cued,
        )

    def whole(self, prefix: Prefix) -> float:
        """The chance that the text is all there is."""
        text, ends = prefix.text, (1 - GOES_ON) / GOES_ON
        if not text:
            return NOTHING
        if text.isdigit():
            return prefix.number * ends * (1 if prefix.cued else self._lone.get(text, 1))
        wordlike = prefix.wordlike * self._lexicon.chance_of_next(text, "")
        return KNOWN_SHARE * self._lexicon.chance(text) + wordlike + prefix.code * ends
