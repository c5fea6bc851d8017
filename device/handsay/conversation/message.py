"""What a conversation publishes."""

from dataclasses import dataclass

from handsay.reading.tokens import MotionState, Token

SIGNER = "signer"
CAREGIVER = "caregiver"
LONGEST_TEXT = 1000
LONGEST_NAME = 40


@dataclass(frozen=True)
class Choice:
    """A doubtful sign in the draft, and what it may have been."""

    start: float
    labels: tuple[str, ...]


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
    question: bool = False
    send_in: float | None = None
    """Seconds, if the hands stay down."""
    choice: Choice | None = None
    corrected: str | None = None
    """The label that the signer has just chosen, which can be kept as a taught example."""


@dataclass(frozen=True)
class Recognised:
    """A letter, sign, word or number has just been read."""

    token: Token


@dataclass(frozen=True)
class Message:
    """As an event, a new message. It is published once."""

    id: int
    """Sets the order, which the wall clock of a Pi cannot."""
    sender: str
    text: str
    time: float
    """Seconds since 1970."""
    tokens: tuple[Token, ...] = ()
    name: str = ""
    """A caregiver's."""
    retracted: bool = False
    seen_by: tuple[str, ...] = ()
    key: str = ""
    """Chosen by its sender, so that sending it again adds nothing."""
    saved: bool = True


@dataclass(frozen=True)
class Changed:
    """A message that was published has been seen, retracted or saved at last."""

    message: Message


@dataclass(frozen=True)
class Erased:
    id: int | None
    """None for all."""
    upto: bool = False
    """Every earlier message went too."""


@dataclass(frozen=True)
class Unread:
    """Standing: whether a reply is waiting for the signer."""

    reply: bool
