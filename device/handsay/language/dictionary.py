"""English word forms, from LemmInflect's table.

LemmInflect's own look-ups unpack its two tables into 50 MB of dictionaries. Searching the text of
one of them answers the same questions in 1 MB.
"""

import gzip
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

Tag = Literal["NN", "NNS", "JJ", "JJR", "JJS", "RB", "VB", "VBD", "VBG", "VBN", "VBZ"]
"""Penn Treebank tags."""

Forms = Mapping[Tag, tuple[str, ...]]
"""Spellings of each form of a word, the commonest first."""

CACHED_WORDS = 4096


@lru_cache(CACHED_WORDS)
def forms_of(lemma: str) -> Forms:
    """Empty for a word that is not a dictionary headword."""
    forms: dict[Tag, tuple[str, ...]] = {}
    for _, row in _rows_with(f"\n{lemma},"):
        forms.update(row)
    if "VBD" in forms:
        forms.setdefault("VBN", forms["VBD"])
    return forms


@lru_cache(CACHED_WORDS)
def origins_of(word: str) -> frozenset[tuple[str, Tag]]:
    """The headwords that this is a form of: ("eat", "VBD") for "ate"."""
    return frozenset(
        (lemma, tag)
        for mark in ",/"
        for lemma, row in _rows_with(mark + word)
        for tag, spellings in row.items()
        if word in spellings and lemma.islower()
    )


def _rows_with(text: str) -> Iterator[tuple[str, Forms]]:
    """Rows in which the text ends a field or begins the row."""
    from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec

    table = _table()
    at = table.find(text)
    while at >= 0:
        if text.endswith(",") or table[at + len(text)] in ",/\n":
            row = table[table.rfind("\n", 0, at + 1) + 1 : table.find("\n", at + 1)]
            lemma, _, forms = InflectionLUCodec.fromString(row)
            yield lemma, forms
        at = table.find(text, at + 1)


@cache
def _table() -> str:
    from lemminflect.config import inflection_lu_fn

    return "\n" + gzip.decompress(Path(inflection_lu_fn).read_bytes()).decode()
