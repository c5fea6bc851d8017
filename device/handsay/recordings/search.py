"""Finds a sign, or a word spelled out, in footage."""

import difflib
import logging
import math
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from handsay.errors import InputError, PackError
from handsay.packs import Shelf
from handsay.reading.example import Example
from handsay.reading.signs import spotting
from handsay.reading.signs.recogniser import example_strip
from handsay.reading.signs.spotting import Hit, SignIndex
from handsay.reading.signs.vocabulary import numbers_by_name, plain
from handsay.reading.spelling import speller
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.tokens import Kind
from handsay.recordings import editions
from handsay.recordings.footage import Footage
from handsay.recordings.npz import Arrays
from handsay.recordings.recording import Recording
from handsay.recordings.spelled import find_spelled, index_letters, spelling_of
from handsay.recordings.stretches import Stretch, stretches_of
from handsay.stages import open_recogniser, sign_pack_for

log = logging.getLogger(__name__)

SURE_CONFIDENCE = 0.7
INDEXERS = ("search", "spelled", "stretches")
"""The modules here that decide what an index holds."""
LETTERS = "letters."
"""Sets the letters' arrays apart from the signs' in an index."""


@dataclass(frozen=True)
class Found:
    input: str
    label: str
    start: float
    end: float
    confidence: float
    kind: Kind

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE_CONFIDENCE


@dataclass(frozen=True)
class Searched:
    """One input, and the times of its first and last frames."""

    input: str
    start: float
    end: float
    hits: Sequence[Found]


@dataclass(frozen=True)
class Like:
    """A search for whatever one clip shows."""

    label: str
    clip: Recording


def ranked(inputs: Iterable[Searched]) -> list[Found]:
    return sorted((hit for one in inputs for hit in one.hits), key=lambda hit: -hit.confidence)


class Search:
    """A name is sought both as a sign and as spelled. One index of a file serves every search."""

    def __init__(
        self,
        sought: str | Like,
        language: str,
        examples: Sequence[Example],
        packs: Shelf,
        faintest: float,
    ) -> None:
        self.label = sought.label if isinstance(sought, Like) else sought
        self._faintest = faintest
        own = [example for example in examples if plain(example.name) == plain(self.label)]
        self._recogniser = open_recogniser(language, "everyday", own, packs)
        self._alphabet, self._speller, letters = None, None, []
        with suppress(PackError):  # A language need not have an alphabet.
            pack = packs.open(f"alphabet-{language}", speller.FEATURES)
            self._alphabet = Alphabet.of(pack.parameters)
            letters = [example for example in examples if example.name in self._alphabet.symbols]
            self._speller = partial(speller.Speller, pack, examples=letters)
        self._edition = (
            ("index", spotting.INDEX_VERSION),
            editions.of_code("body", "reading", *(f"recordings/{name}" for name in INDEXERS)),
            editions.of_packs(packs, f"alphabet-{language}", sign_pack_for(language, packs)),
            editions.of_examples(letters),
        )
        self._word = ""
        self._find_sign: Callable[[SignIndex], list[Hit]] | None = None
        if isinstance(sought, Like):
            self._seek_like(sought.clip)
        else:
            self._seek_name(examples)

    def through(self, footage: Footage, name: str) -> Searched:
        stretches = stretches_of(footage.landmarks())

        def index(number: int) -> dict[str, Any]:
            for stretch in stretches:
                if stretch.number == number:
                    return self._index(stretch)
            raise InputError(f"{name} changed while it was being read. Try again.")

        hits: list[Found] = []
        for number in count():
            arrays = footage.remembered((self._edition, number), partial(index, number))
            start, end = arrays["bounds"].tolist()
            hits += (h for h in self._find(arrays, name) if start <= (h.start + h.end) / 2 < end)
            if end == math.inf:
                break
        return Searched(name, footage.start, footage.end, _apart(hits))

    def _seek_like(self, clip: Recording) -> None:
        if not len(example_strip(clip)):
            raise InputError("No raised hand was found in the example. Use a clip of one sign.")
        self._find_sign = partial(spotting.find_like, recogniser=self._recogniser, example=clip)

    def _seek_name(self, examples: Sequence[Example]) -> None:
        recogniser, label = self._recogniser, self.label
        built_in = numbers_by_name(recogniser.built_in.entries) if recogniser.labels else {}
        self._word = spelling_of(label, self._alphabet) if self._alphabet else ""
        signs = [*built_in, *map(plain, recogniser.taught)]
        if plain(label) in signs:
            self._find_sign = partial(spotting.find_sign, recogniser=recogniser, label=label)
            return
        names = [*signs, *(example.name for example in examples)]
        near = difflib.get_close_matches(plain(label), names, 1, 0.75)
        unknown = f"No sign is called {label}" + (f" (the nearest is {near[0]})" if near else "")
        if not self._word:
            raise InputError(
                f"{unknown}, and it cannot be spelled in this language. "
                "Teach it, or show it with --like CLIP."
            )
        log.warning("%s, so only its fingerspelling is sought.", unknown)

    def _index(self, stretch: Stretch) -> dict[str, Any]:
        letters = index_letters(stretch.frames, self._speller()) if self._speller else {}
        signs = [
            spotting.index_signing(burst, self._recogniser).arrays()
            for burst in list(stretch.bursts()) or [[]]
        ]
        return {
            "bounds": np.array([stretch.start, stretch.end]),
            **{name: np.concatenate([one[name] for one in signs]) for name in signs[0]},
            **{LETTERS + name: array for name, array in letters.items()},
        }

    def _find(self, arrays: Arrays, name: str) -> Iterator[Found]:
        hits = {}
        if self._find_sign:
            hits[Kind.SIGN] = self._find_sign(SignIndex.from_arrays(arrays))
        if self._alphabet and self._word:
            letters = {key[len(LETTERS) :]: arrays[key] for key in arrays if LETTERS in key}
            kind = Kind.NUMBER if self._word.isdigit() else Kind.SPELLED
            hits[kind] = find_spelled(letters, self._alphabet, self._word, self._faintest)
        for kind, each in hits.items():
            for hit in each:
                if hit.confidence >= self._faintest:
                    yield Found(name, self.label, hit.start, hit.end, hit.confidence, kind)


def _apart(hits: Iterable[Found]) -> list[Found]:
    """Best first, less any that overlaps a better one."""
    kept: list[Found] = []
    spans: list[tuple[float, float]] = []
    for hit in sorted(hits, key=lambda hit: -hit.confidence):
        place = bisect(spans, (hit.start, hit.end))
        near = spans[max(place - 1, 0) : place + 1]
        if not any(start < hit.end and hit.start < end for start, end in near):
            spans.insert(place, (hit.start, hit.end))
            kept.append(hit)
    return kept
