"""Typed glosses as tokens."""

import re
from collections.abc import Iterator, Sequence

from handsay.language.lexicon import is_listed, roles_of
from handsay.language.words import DOUBT, PUNCTUATION
from handsay.reading.tokens import UNREAD, Kind, Token

_SPELLED = re.compile(r"[^\W\d_](-[^\W_])+")
_NUMBER = re.compile(r"[-+$]?\d.*")


def typed_tokens(glosses: Sequence[str]) -> Iterator[Token]:
    for gloss in " ".join(glosses).upper().replace("’", "'").split():
        word = gloss.rstrip("".join(PUNCTUATION))
        label = word.removesuffix(DOUBT) or word
        for kind, part in _parts(label):
            yield Token(kind, part, 0.0, 0.0, 1.0, sure=label == word and part != UNREAD)
        if word != gloss:
            yield Token(Kind.SIGN, gloss[len(word)], 0.0, 0.0, 1.0, sure=True)


def _parts(gloss: str) -> list[tuple[Kind, str]]:
    if _NUMBER.fullmatch(gloss):
        return [(Kind.NUMBER, gloss)]
    if _SPELLED.fullmatch(gloss):
        return [(Kind.SPELLED, gloss.replace("-", ""))]
    parts = gloss.replace("_", " ").replace("-", " ").split()
    # THANK-YOU is two words, but X-RAY and MARY-JANE are one each.
    if is_listed(gloss.lower()) or any("name" in roles_of(part.lower()) for part in parts):
        parts = gloss.replace("_", " ").split()
    return [(Kind.SIGN, part) for part in parts]
