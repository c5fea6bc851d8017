"""Reads a whole word or number from its held letters, by beam search."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.held import LONGEST_WORD, Held
from handsay.reading.spelling.lexicon import Lexicon
from handsay.reading.spelling.priors import Prefix, Priors
from handsay.reading.spelling.shapes import DIGIT_PRIOR
from handsay.reading.tokens import Alternative, Kind, Token

BEAM = 20
CANDIDATES = 6
"""Symbols tried for each hold."""
ALTERNATIVES = 4
COMPLETIONS = 3
DROPPED, DROPPED_DIGIT = 0.008, 0.04
"""Dropping a hold costs more than a symbol of a code does, or short words would swallow letters."""
FAINT = 0.5
"""Scales a faint hold's chance, so that only a known word brings it back."""
BEGINS_STROKE = 0.03
"""The chance that a hold just before a stroke, and of its shape, is a letter of its own."""
UNDER_WAY_SECONDS = 0.25
"""A stroke is noticed late, so an unclear hold this soon before it is part of it."""
LEAD_IN_SECONDS, LEAD_IN = 0.5, 0.06
"""A faint hold this soon before the first letter is scaled so: most are the hand coming up."""
SHORTEST_WORD_SECONDS = [0.2, 0.05]
"""Holds shorter than this in all are a passing hand: if they read very badly, and if not."""
FIDGET_REPEATS, FIDGET_CONFIDENCE = 4, 0.1
"""The same symbols this many times over, and this unclear, are a fidgeting hand."""
OVERRULED = 1e-2
"""Readings that change a clear letter get at most this much of the best that does not."""
DOUBTFUL = 0.5
"""The most confidence that a number with movement in it can have."""
DOSE_DIGITS = 3
"""A word up to this long whose every shape is also a digit is doubtful: DO may be 10."""
CAUTION = 1.4
"""A spelled word's chance is raised to this power, which matches it to held-out signers."""
LEAST_PHOTO = 0.005
"""A photo less likely than this to show any letter gives nothing, rather than a doubtful one."""


@dataclass(frozen=True)
class _Option:
    symbol: str
    """Empty when the hold is no letter of its own."""
    likelihood: float
    overrules: bool


class Decoder:
    def __init__(self, alphabet: Alphabet, lexicon: Lexicon, digits_only: bool) -> None:
        self._alphabet, self._lexicon, self._digits_only = alphabet, lexicon, digits_only
        self._priors = Priors(alphabet, lexicon)
        self._is_digit = alphabet.among(alphabet.digits)
        self._drawn_with = {s.letter: alphabet.among(s.drawn_with) for s in alphabet.strokes}
        self._allowed = self._is_digit | (not digits_only)

    def word(self, letters: Sequence[Held], after: str = "") -> Token | None:
        letters = letters[:LONGEST_WORD]
        if not letters:
            return None
        readings = self._photo(letters[0]) if letters[0].photo else self._spelled(letters, after)
        (label, confidence), *others = readings
        if not label:
            return None
        others = [(text, min(chance, confidence)) for text, chance in others if text]
        return Token(
            Kind.NUMBER if label.isdigit() else Kind.SPELLED,
            label,
            letters[0].start,
            letters[-1].end,
            confidence,
            confidence >= self._alphabet.sure_above,
            tuple(Alternative(*other) for other in others[:ALTERNATIVES]),
        )

    def completions(self, letters: Sequence[Held]) -> tuple[str, ...]:
        if self._digits_only or not letters:
            return ()
        prefixes = self._search(letters[:LONGEST_WORD], "", finished=False)[:COMPLETIONS]
        best = prefixes[0][0]
        scores: dict[str, float] = defaultdict(float)
        for prefix, chance in prefixes:
            if len(prefix) > 1 and not best.isdigit() and chance > OVERRULED:
                for share, word in self._lexicon.likeliest(prefix, COMPLETIONS + 1):
                    scores[word] += chance * share / self._lexicon.chance_of_prefix(prefix)
        longer = (word for word in scores if len(word) > len(best))
        return tuple(nlargest(COMPLETIONS, longer, key=scores.__getitem__))

    def _photo(self, letter: Held) -> list[tuple[str, float]]:
        if letter.fresh < LEAST_PHOTO:
            return [("", 1)]
        chances = letter.evidence * letter.fresh * self._allowed
        return [(self._alphabet.symbols[i], float(chances[i])) for i in np.argsort(-chances)]

    def _spelled(self, letters: Sequence[Held], after: str) -> list[tuple[str, float]]:
        (label, confidence), *others = self._search(letters, after, finished=True)
        if not label.isdigit():
            confidence **= CAUTION
        held_seconds = sum(letter.end - letter.start for letter in letters)
        if held_seconds < np.interp(confidence, [0.2, DOUBTFUL], SHORTEST_WORD_SECONDS):
            return [("", 1)]
        if self._digits_only:
            confidence *= float(np.prod([letter.evidence @ self._is_digit for letter in letters]))
        if len(label) >= FIDGET_REPEATS * len(set(label)) and confidence < FIDGET_CONFIDENCE:
            return [("", 1)]
        shown = [self._alphabet.with_twin(letter.label)[0] for letter in letters]
        if label.isalpha() and 1 < len(shown) <= DOSE_DIGITS and "".join(shown).isdigit():
            confidence = min(confidence, DOUBTFUL)
        # Anything but one steady hold for each digit may be a number that we cannot read.
        plain = len(label) == len(letters) and all(letter.steady for letter in letters)
        if any(map(str.isdigit, label)) and not plain:
            confidence = min(confidence, DOUBTFUL)
        return [(label, confidence), *others]

    def _slots(self, letters: Sequence[Held]) -> list[list[_Option]]:
        """What each hold may be, faint ones included."""
        holds = [hold for letter in letters for hold in (*letter.faint, letter)]
        holds = [hold for hold in holds if hold.end > letters[0].start - LEAD_IN_SECONDS]
        slots = []
        stroke: Held | None = None
        for hold in reversed(holds):
            begins = stroke is not None and not hold.drawn and self._begins(hold, stroke)
            doubt = BEGINS_STROKE if begins else 1 if hold in letters else FAINT
            doubt = LEAD_IN if hold in letters[0].faint else doubt
            slots.append(self._options(hold, hold.fresh * doubt))
            if hold.drawn or not (begins or hold.fresh < 0.5):
                stroke = hold if hold.drawn else None
        return slots[::-1]

    def _begins(self, hold: Held, stroke: Held) -> bool:
        passing = not hold.sure and stroke.start - hold.start < UNDER_WAY_SECONDS
        return (
            passing
            or hold.end > stroke.start
            or bool(hold.evidence @ self._drawn_with[stroke.label] > 0.5)
        )

    def _options(self, hold: Held, fresh: float) -> list[_Option]:
        alphabet = self._alphabet
        shown = alphabet.with_twin(hold.label)
        certainty = float(hold.evidence @ alphabet.among(shown))
        # Context may turn a shape into its digit, but does not make a digit of any other shape.
        may_be_digit = self._is_digit & (shown[0] in alphabet.digits and not self._digits_only)
        weights = hold.evidence * self._allowed / np.where(may_be_digit, DIGIT_PRIOR, 1)
        order = np.argsort(-weights, kind="stable")[:CANDIDATES]
        scale = fresh * (1 if self._digits_only else certainty) / weights[order[0]]
        clear = certainty * fresh >= alphabet.clear_above
        options = [_Option("", 1 - fresh, clear)]
        for index in order[weights[order] > 0]:
            symbol = alphabet.symbols[index]
            options.append(
                _Option(symbol, float(weights[index] * scale), clear and symbol not in shown)
            )
        return options

    def _search(
        self, letters: Sequence[Held], after: str, finished: bool
    ) -> list[tuple[str, float]]:
        """Readings with their chances, best first."""
        cued = after.isdigit() or after in self._alphabet.number_cues
        prefixes = {"": Prefix.empty(cued, self._digits_only)}
        beam = {("", False): 1.0}
        """The likelihood of each text, by whether it overrules a clear letter."""

        def promise(key: tuple[str, bool]) -> float:
            return beam[key] * prefixes[key[0]].chance * (OVERRULED**3 if key[1] else 1)

        for options in self._slots(letters):
            kept = {key: beam[key] for key in nlargest(BEAM, beam, key=promise)}
            beam = defaultdict(float)
            for (text, overruled), seen in kept.items():
                dropped = DROPPED_DIGIT if text.isdigit() else DROPPED
                for option in options:
                    longer = text + option.symbol
                    beam[longer, overruled or option.overrules] += (
                        seen * option.likelihood * (1 if option.symbol else dropped)
                    )
                    if longer not in prefixes:
                        prefixes[longer] = self._priors.extend(prefixes[text], option.symbol)
        prior = self._priors.whole if finished else lambda prefix: prefix.chance
        return _ranked({key: seen * prior(prefixes[key[0]]) for key, seen in beam.items()})


def _ranked(scores: dict[tuple[str, bool], float]) -> list[tuple[str, float]]:
    best = max((score for (_, overruled), score in scores.items() if not overruled), default=1)
    chances: dict[str, float] = defaultdict(float)
    for (text, overruled), score in scores.items():
        # This keeps their order, and tends to the ceiling.
        chances[text] += score / (1 + score / (OVERRULED * best)) if overruled else score
    total = sum(chances.values())
    return sorted(((text, chance / total) for text, chance in chances.items()), key=lambda r: -r[1])
