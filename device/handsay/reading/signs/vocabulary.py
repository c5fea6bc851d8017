"""Which of the pack's signs the device may answer with."""

import difflib
from collections.abc import Iterable, Mapping, Sequence

from handsay.errors import InputError

NAMED_VOCABULARIES = ("everyday", "all", "taught")
NAMED_UNKNOWNS = 5
"""An error names this many unknown glosses and counts the rest."""


def plain(gloss: str) -> str:
    """The form in which glosses are compared: `thank_you ` and `Thank You` are one."""
    return " ".join(gloss.upper().translate(str.maketrans("’_-", "'  ")).split())


def numbers_by_name(entries: Sequence[Sequence[str]]) -> dict[str, int]:
    return {plain(name): number for number, names in enumerate(entries) for name in names}


def choose(
    entries: Sequence[Sequence[str]], glosses: Iterable[str], taught: Iterable[str] = ()
) -> Mapping[int, str]:
    """The label for each entry that `glosses` lists: the first of its synonyms that they use."""
    wanted = dict.fromkeys(filter(None, map(plain, glosses)))
    numbers = numbers_by_name(entries)
    known = {*numbers, *map(plain, taught)}
    if unknown := [gloss for gloss in wanted if gloss not in known]:
        named = ", ".join(_with_hint(gloss, numbers) for gloss in unknown[:NAMED_UNKNOWNS])
        more = len(unknown) - NAMED_UNKNOWNS
        raise InputError(
            f"The vocabulary lists signs that handsay does not know: {named}"
            f"{f' and {more} more' if more > 0 else ''}. Remove them, or teach them first."
        )
    listed = {numbers[gloss] for gloss in wanted if gloss in numbers}
    return {n: next(name for name in entries[n] if plain(name) in wanted) for n in sorted(listed)}


def _with_hint(gloss: str, known: Iterable[str]) -> str:
    nearest = difflib.get_close_matches(gloss[:40], list(known), 1, 0.8)
    return f"{gloss[:40]!r}" + (f" (did you mean {nearest[0]}?)" if nearest else "")
