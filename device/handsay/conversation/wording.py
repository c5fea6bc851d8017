"""Checks text that someone typed."""

import unicodedata

from handsay.conversation.message import LONGEST_NAME, LONGEST_TEXT
from handsay.errors import InputError


def clean_text(typed: str, what: str = "A message", longest: int = LONGEST_TEXT) -> str:
    text = unicodedata.normalize("NFC", "\n".join(typed.strip().splitlines()))
    if not text:
        raise InputError(f"{what} cannot be empty.")
    if len(text) > longest:
        raise InputError(f"{what} can have {longest:,} characters at most, not {len(text):,}.")
    if any(unicodedata.category(c) in ("Cc", "Cs") and c not in "\n\t" for c in text):
        raise InputError(f"{what} has a character that cannot be shown.")
    return text


def clean_line(typed: str, what: str, longest: int = LONGEST_TEXT) -> str:
    return clean_text(" ".join(typed.split()), what, longest)


def clean_name(typed: str) -> str:
    return clean_line(typed, "A name", LONGEST_NAME)
