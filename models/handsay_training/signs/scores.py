"""Whether tokens are right."""

from collections.abc import Sequence

import jiwer

from handsay.reading.tokens import Kind, Token
from handsay_training.signs.glosses import Glosses


class Marker:
    """Any gloss that a clip is filed under is right, and so is any synonym of it."""

    def __init__(self, glosses: Glosses) -> None:
        self._glosses = glosses

    def same(self, label: str, truth: str) -> bool:
        return label == truth or not set(self._glosses.numbers(label)).isdisjoint(
            self._glosses.numbers(truth)
        )

    def first(self, tokens: Sequence[Token], truth: str) -> bool:
        """There is exactly one token, and it is right."""
        return (
            len(tokens) == 1 and tokens[0].kind is Kind.SIGN and self.same(tokens[0].label, truth)
        )

    def among_five(self, tokens: Sequence[Token], truth: str) -> bool:
        if len(tokens) != 1:
            return False
        labels = [tokens[0].label, *(other.label for other in tokens[0].alternatives)]
        return any(self.same(label, truth) for label in labels)

    def word_errors(self, tokens: Sequence[Token], truths: Sequence[str]) -> int:
        """Substitutions, deletions and insertions."""
        heard = [next((t for t in truths if self.same(token.label, t)), "?") for token in tokens]
        if not heard:
            return len(truths)
        reference, hypothesis = (
            " ".join(w.replace(" ", "_") for w in ws) for ws in (truths, heard)
        )
        errors = jiwer.process_words(reference, hypothesis)
        return errors.substitutions + errors.deletions + errors.insertions
