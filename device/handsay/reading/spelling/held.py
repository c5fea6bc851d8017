"""Letters as they are committed, and the pauses that group them into words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from handsay.landmarks import Floats

LONGEST_WORD = 32
"""Letters. A longer run is cut here, which bounds the cost of a draft."""
AWAY_SECONDS = 0.15
"""A hand lowered or out of sight this long ends a word. Briefer tracking gaps never get here."""
PAUSE_IN_LETTERS = 1.5
"""A raised hand ends a word by holding no letter for this many of the person's own letters."""
SHORTEST_PAUSE_SECONDS = 0.85
LONGEST_PAUSE_SECONDS = 2.5


@dataclass(frozen=True)
class Pause:
    """A time in which no letter was held."""

    start: float
    end: float
    away_seconds: float = 0.0
    """How much of it the hand was lowered or out of sight."""


@dataclass(frozen=True, eq=False)
class Held:
    """One letter or digit, committed once."""

    start: float
    end: float
    """When it was committed. A long hold carries on until the start of the next pause."""
    evidence: Floats
    """The chance of each of the speller's symbols."""
    label: str
    confidence: float
    sure: bool
    pause: Pause
    """What came between the letter before and this one."""
    fresh: float = 1.0
    """The chance that it is a new letter, and not noise or more of the letter before."""
    drawn: bool = False
    """It is a stroke. Holds of the same shape just before it were probably its beginning."""
    steady: bool = True
    """The fingers neither moved in it nor flicked to repeat it, as they do in 11 to 19."""
    faint: tuple["Held", ...] = ()
    """Holds just before it that were probably no letter, though a fluent word may need them."""
    photo: bool = False


def ends_word(letters: Sequence[Held], pause: Pause) -> bool:
    """Whether the word spelled so far is over, given the pause that follows it."""
    if not letters:
        return False
    if len(letters) >= LONGEST_WORD or pause.away_seconds >= AWAY_SECONDS:
        return True
    pace = (pause.start - letters[0].start) / len(letters)
    enough = min(max(PAUSE_IN_LETTERS * pace, SHORTEST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)
    return pause.end - pause.start >= enough


def split_words(letters: Iterable[Held]) -> list[list[Held]]:
    """The letters, grouped. The last group may be unfinished: ask `ends_word`."""
    words: list[list[Held]] = []
    for letter in letters:
        if not words or ends_word(words[-1], letter.pause):
            words.append([])
        words[-1].append(letter)
    return words
