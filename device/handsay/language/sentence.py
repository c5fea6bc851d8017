"""Tokens to a sentence."""

from collections.abc import Sequence

from handsay.reading.tokens import UNREAD, Kind, Token


def compose(tokens: Sequence[Token], language: str = "ase") -> str:
    """The text of one message."""
    text = " ".join(
        token.label.lower() + ("" if token.sure or token.label == UNREAD else "(?)")
        for token in tokens
    )
    return text and f"{text[0].upper()}{text[1:]}."


def compose_glosses(glosses: Sequence[str]) -> str:
    """The text of one typed line of glosses."""
    return compose([Token(Kind.SIGN, gloss.upper(), 0.0, 0.0, 1.0, True) for gloss in glosses])
