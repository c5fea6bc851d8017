"""What reading produces."""

from dataclasses import dataclass
from enum import StrEnum

UNREAD = "[?]"
"""The label of signing that could not be read."""


class Mode(StrEnum):
    AUTO = "auto"
    LETTERS = "letters"
    DIGITS = "digits"
    SIGNS = "signs"


class MotionState(StrEnum):
    ABSENT = "absent"
    RESTING = "resting"
    MOVING = "moving"
    HOLDING = "holding"

    @property
    def hands_down(self) -> bool:
        return self in (MotionState.ABSENT, MotionState.RESTING)


class Kind(StrEnum):
    SIGN = "sign"
    SPELLED = "spelled"
    NUMBER = "number"


@dataclass(frozen=True)
class Alternative:
    label: str
    confidence: float


@dataclass(frozen=True)
class Token:
    """One sign, one whole spelled word or one number."""

    kind: Kind
    label: str
    """Upper case."""
    start: float
    end: float
    confidence: float
    """The calibrated chance that the label is right."""
    sure: bool
    alternatives: tuple[Alternative, ...] = ()
    """The next four readings, best first."""
    head_shake: bool = False
    """The head shook during it, which can mean "not"."""


@dataclass(frozen=True)
class Reading:
    """A reader's answer for one frame."""

    state: MotionState
    tokens: tuple[Token, ...] = ()
    """Finished on this frame. Each is reported once and never changes."""
    draft: tuple[Token, ...] = ()
    """The best reading so far of what follows the finished tokens. It may still change."""
    letter: Token | None = None
    """A letter or digit that joined the draft on this frame."""
    completions: tuple[str, ...] = ()
    """Words that the spelling in the draft may become."""
    ended: bool = False
    """The message is over. True on one frame only, and the draft is then empty."""
