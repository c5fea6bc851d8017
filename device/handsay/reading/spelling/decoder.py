"""Reads a whole word or number from its held letters, by beam search."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.held import LONGEST_WORD, Held
from handsay.reading.spelling.lexicon import Lexicon
from handsay.reading.spelling.shapes import DIGIT_PRIOR
from handsay.reading.tokens import Alternative, Kind, Token

BEAM = 24
CANDIDATES = 6
"""Symbols tried for each hold."""
ALTERNATIVES = 4
COMPLETIONS = 3
# What people spell. The share of codes is what protects a string that looks like no word.
KNOWN_SHARE, WORDLIKE_SHARE, CODE_SHARE, NUMBER_SHARE = 0.74, 0.15, 0.06, 0.05
CUED_NUMBER_SHARE = 2.0
"""Numbers after a word such as ROOM, or after another number."""
LONE_TWIN = 0.02
"""With no such cue, one shape that is both a letter and a digit is the letter."""
GOES_ON = 0.7
"""The chance that a code or number has another symbol."""
SWITCHES = 0.03
"""The chance that a code goes from letters to digits, or back."""
TYPICAL_SYMBOL = 0.1
"""A symbol's usual chance in a word. Dropping a hold costs this too, so length is not punished."""
BEGINS_STROKE = 0.03
"""The chance that a hold just before a stroke, and of its shape, is a letter of its own."""
OVERRULED = 1e-3
"""Readings that change a clear letter rank after the rest and get at most this much of the best."""
DOUBTFUL = 0.5
"""The most confidence that a number with movement in it can have."""


@dataclass(frozen=True)
class _Prior:
    """How likely a prefix is as the start of something word-like, of a code and of a number."""

    wordlike: float
    code: float
    number: float


class Decoder:
    def __init__(self, alphabet: Alphabet, lexicon: Lexicon, digits_only: bool) -> None:
        self._alphabet = alphabet
        self._lexicon = lexicon
        self._digits_only = digits_only
        self._is_digit = alphabet.among(alphabet.digits)
        self._twin_of = {**alphabet.twins, **{b: a for a, b in alphabet.twins.items()}}

    def word(self, letters: Sequence[Held], after: str = "") -> Token | None:
        letters = letters[:LONGEST_WORD]
        if not letters or max(letter.fresh for letter in letters) < (
            0.05 if letters[0].photo else 0.5
        ):
            return None
        if letters[0].photo:
            readings = self._photo(letters[0])
        else:
            readings = self._search(letters, after, finished=True)
        (label, confidence), *others = readings[: ALTERNATIVES + 1]
        if not label:
            return None
        if self._digits_only and not letters[0].photo:
            confidence *= float(np.prod([letter.evidence @ self._is_digit for letter in letters]))
        if any(map(str.isdigit, label)) and not self._is_plain_number(label, letters):
            confidence = min(confidence, DOUBTFUL)
        return Token(
            Kind.NUMBER if label.isdigit() else Kind.SPELLED,
            label,
            letters[0].start,
            letters[-1].end,
            confidence,
            confidence >= self._alphabet.sure_above,
            tuple(Alternative(text, min(chance, confidence)) for text, chance in others),
        )

    def completions(self, letters: Sequence[Held]) -> tuple[str, ...]:
        if self._digits_only or not letters:
            return ()
        (best, _), *_ = prefixes = self._search(letters[:LONGEST_WORD], "", finished=False)
        scores: dict[str, float] = defaultdict(float)
        for prefix, chance in prefixes[:COMPLETIONS]:
            if len(prefix) > 1 and not best.isdigit() and chance > 10 * OVERRULED:
                for share, word in self._lexicon.likeliest(prefix, COMPLETIONS + 1):
                    scores[word] += chance * share / self._lexicon.chance_of_prefix(prefix)
        longer = (word for word in scores if len(word) > len(best))
        return tuple(nlargest(COMPLETIONS, longer, key=scores.__getitem__))

    def _is_plain_number(self, label: str, letters: Sequence[Held]) -> bool:
        """One steady hold for each digit. Anything more may be a number that we cannot read."""
        return len(label) == len(letters) and all(letter.steady for letter in letters)

    def _photo(self, letter: Held) -> list[tuple[str, float]]:
        chances = letter.evidence * letter.fresh * (self._is_digit if self._digits_only else 1)
        return [(self._alphabet.symbols[i], float(chances[i])) for i in np.argsort(-chances)]

    def _options(self, letter: Held) -> list[tuple[str, float, bool]]:
        """Symbols that it may be: each with its likelihood, and whether that overrules the hand."""
        weights = letter.evidence / np.where(self._is_digit, DIGIT_PRIOR, 1)
        if self._digits_only:
            weights = weights * self._is_digit
        order = np.argsort(-weights, kind="stable")[:CANDIDATES]
        chances = {self._alphabet.symbols[i]: float(weights[i] / weights[order[0]]) for i in order}
        shown = self._alphabet.among(letter.label + self._twin_of.get(letter.label, ""))
        clear = letter.evidence @ shown >= self._alphabet.clear_above
        kept = (letter.label, self._twin_of.get(letter.label))
        peak = float(letter.evidence @ shown) if not self._digits_only else 1.0
        return [(s, chance * peak, clear and s not in kept) for s, chance in chances.items()]

    def _fresh(self, letters: Sequence[Held]) -> list[float]:
        """For each hold, the chance that it is a letter of its own."""
        chances = []
        stroke_shape = None
        for letter in reversed(letters):
            begins = stroke_shape is not None and letter.evidence @ stroke_shape > 0.5
            if letter.drawn:
                (stroke,) = (s for s in self._alphabet.strokes if s.letter == letter.label)
                stroke_shape, begins = self._alphabet.among(stroke.drawn_with), False
            elif not begins or letter.label not in "".join(
                s.drawn_with for s in self._alphabet.strokes
            ):
                stroke_shape = None
            chances.append(letter.fresh * (BEGINS_STROKE if begins else 1))
        return chances[::-1]

    def _search(
        self, letters: Sequence[Held], after: str, finished: bool
    ) -> list[tuple[str, float]]:
        """Readings with their chances, best first."""
        cued = after.isdigit() or after in self._alphabet.number_cues
        priors = {
            "": _Prior(WORDLIKE_SHARE, CODE_SHARE, CUED_NUMBER_SHARE if cued else NUMBER_SHARE)
        }
        if self._digits_only:
            priors = {"": _Prior(0, 0, 1)}
        beam = {("", False): 1.0}
        scores = dict(beam)
        for letter, fresh in zip(letters, self._fresh(letters), strict=True):
            options = self._options(letter)
            certain = fresh >= self._alphabet.clear_above
            grown: dict[tuple[str, bool], float] = defaultdict(float)
            for (text, overruled), seen in beam.items():
                grown[text, overruled or certain] += seen * (1 - fresh) * self._typical(text)
                for symbol, chance, overrules in options:
                    grown[text + symbol, overruled or overrules] += seen * fresh * chance
                    if text + symbol not in priors:
                        priors[text + symbol] = self._extend(priors[text], text, symbol)
            scores = {
                key: seen * self._of_prefix(key[0], priors[key[0]]) for key, seen in grown.items()
            }
            best = nlargest(
                BEAM, scores, key=lambda key: scores[key] * (OVERRULED**2 if key[1] else 1)
            )
            beam = {key: grown[key] for key in best}
        if finished:
            scores = {
                key: seen * self._of_word(key[0], priors[key[0]], cued)
                for key, seen in beam.items()
            }
        return _ranked({key: scores[key] for key in beam})

    def _typical(self, text: str) -> float:
        return GOES_ON / 10 if self._digits_only else TYPICAL_SYMBOL

    def _extend(self, prior: _Prior, text: str, symbol: str) -> _Prior:
        digit = symbol.isdigit()
        choices = len(self._alphabet.digits if digit else self._alphabet.letters)
        switches = SWITCHES if digit != text[-1:].isdigit() else 1
        return _Prior(
            prior.wordlike * self._lexicon.chance_of_next(text, symbol),
            prior.code * GOES_ON * switches / choices,
            prior.number * GOES_ON * digit / choices,
        )

    def _of_prefix(self, text: str, prior: _Prior) -> float:
        known = 0 if text.isdigit() else KNOWN_SHARE * self._lexicon.chance_of_prefix(text)
        return known + prior.wordlike + prior.code + prior.number

    def _of_word(self, text: str, prior: _Prior, cued: bool) -> float:
        if not text:
            return 1 - GOES_ON
        ends = (1 - GOES_ON) / GOES_ON
        if text.isdigit():
            lone_twin = text in self._alphabet.twins and not (cued or self._digits_only)
            return prior.number * ends * (LONE_TWIN if lone_twin else 1)
        wordlike = prior.wordlike * self._lexicon.chance_of_next(text, "")
        return KNOWN_SHARE * self._lexicon.chance(text) + wordlike + prior.code * ends


def _ranked(scores: dict[tuple[str, bool], float]) -> list[tuple[str, float]]:
    ceiling = OVERRULED * max(
        (s for (_, overruled), s in scores.items() if not overruled), default=1
    )
    chances: dict[str, float] = defaultdict(float)
    for (text, overruled), score in scores.items():
        chances[text] += min(score, ceiling) if overruled else score
    total = sum(chances.values())
    ranked = sorted(chances, key=chances.__getitem__, reverse=True)
    return [(text, chances[text] / total) for text in ranked if text or text == ranked[0]]
