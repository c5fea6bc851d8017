"""What a conversation publishes."""

from dataclasses import dataclass

from handsay.reading.tokens import MotionState, Token

SIGNER = "signer"


@dataclass(frozen=True)
class Draft:
    """The message as it forms."""

    state: MotionState
    text: str = ""
    tokens: tuple[Token, ...] = ()
    """Finished."""
    forming: tuple[Token, ...] = ()
    """What follows them, and may still change."""
    completions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Recognised:
    """A letter, sign, word or number has just been read."""

    token: Token


@dataclass(frozen=True)
class Message:
    id: int
    """Sets the order, which the wall clock of a Pi cannot."""
    sender: str
    text: str
    time: float
    """Seconds since 1970."""
    tokens: tuple[Token, ...] = ()
    saved: bool = True
