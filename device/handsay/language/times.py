"""Time phrases, and the tense they set."""

from collections.abc import Sequence
from typing import Literal

from handsay.language.nouns import Noun
from handsay.language.words import TIME_POINTERS, Word

Tense = Literal["past", "present", "future"]

LONGEST_TIME_WORDS = 3

_ALONE = {
    "morning": "in the",
    "afternoon": "in the",
    "evening": "in the",
    "past": "in the",
    "future": "in the",
    "weekend": "on the",
    "night": "at",
    "noon": "at",
    "midnight": "at",
}


def time_phrase(words: Sequence[Word]) -> str:
    """The English for words that together name a time; otherwise nothing."""
    shown = " ".join(map(Word.show, words))
    match words:
        case [word] if word.key in _ALONE:
            return f"{_ALONE[word.key]} {shown}"
        case [word] if word.can("day"):
            return f"on {shown}"
        case [word] if word.can("time"):
            return shown
        case [day, part] if day.can("time", "day") and part.can("day_part") and day.key != "now":
            return f"on {shown}" if day.can("day") else shown
        case [pointer, unit] if pointer.key in TIME_POINTERS and unit.can(
            "period", "day", "day_part"
        ):
            return shown
        case [number, unit, way] if number.can("number") and unit.can("period"):
            if way.key in ("ago", "past", "before", "later"):
                return f"{Noun(unit, (number,)).show('bare')} {way.show()}"
    return ""


def tense_of(times: Sequence[Word]) -> Tense:
    past, future = (any(word.can(role) for word in times) for role in ("past", "future"))
    if past == future:
        return "present"
    return "past" if past else "future"
