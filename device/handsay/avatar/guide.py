"""Every sign, letter and digit that the device knows, and how the drawn signer makes it."""

import functools
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from handsay.avatar.film import Film, film_of
from handsay.avatar.letters import letter_rows, shapes_in
from handsay.avatar.movements import ROW_SECONDS, open_movements
from handsay.landmarks import WRIST, Floats, absent
from handsay.packs import Shelf
from handsay.reading.example import Example
from handsay.reading.signs.features import right_handed
from handsay.reading.signs.recogniser import example_strip
from handsay.reading.signs.strip import RATE, Strip
from handsay.reading.spelling import speller
from handsay.settings import ReadingSettings
from handsay.stages import SIGN_PACK, open_recogniser
from handsay.store.embeddings import remembered
from handsay.store.examples import ExampleTable

LETTER_PALM = 0.8
"""Face heights, like the place below: larger than life, so that each finger can be made out."""
LETTER_PLACE = (-0.65, 1.3)
"""Of the hand's inner edge and its wrist. No letter may seem to touch the face."""
FILMS_KEPT = 32


@dataclass(frozen=True)
class Entry:
    label: str
    kind: str
    """`sign`, `letter` or `digit`."""
    also: tuple[str, ...]
    """Other names for the same sign."""
    taught: int
    """How many examples the owner gave."""
    film: bool


class _Page(NamedTuple):
    entry: Entry
    movement: Callable[[], Strip]
    """With a row every `ROW_SECONDS`."""


class Guide:
    """Follows teaching and changes of pack. Any thread may use it."""

    def __init__(self, packs: Shelf, reading: ReadingSettings, examples: ExampleTable) -> None:
        self._packs, self._reading, self._examples = packs, reading, examples
        self._lock = threading.Lock()  # One job at a time leaves the other cores to reading.
        self._revision: object = None
        self._pages: dict[tuple[str, str], _Page] = {}
        self._film = functools.lru_cache(FILMS_KEPT)(self._draw)

    def entries(self) -> list[Entry]:
        """Signs in the order of their labels, then the letters, then the digits."""
        with self._lock:
            self._refresh()
            return [page.entry for page in self._pages.values()]

    def film(self, kind: str, label: str) -> Film | None:
        with self._lock:
            self._refresh()
            page = self._pages.get((kind, label))
            return self._film(kind, label) if page and page.entry.film else None

    def _draw(self, kind: str, label: str) -> Film:
        return film_of(self._pages[kind, label].movement(), ROW_SECONDS)

    def _refresh(self) -> None:
        revision = self._packs.revision(), self._examples.revision()
        if revision != self._revision:
            takes = self._examples.takes()
            pages = [*sorted(self._signs(takes), key=lambda page: page.entry.label)]
            pages += self._symbols(takes)
            self._pages = {(page.entry.kind, page.entry.label): page for page in pages}
            self._film.cache_clear()
            self._revision = revision

    def _signs(self, takes: Mapping[str, int]) -> Iterator[_Page]:
        language = self._reading.language
        if {SIGN_PACK, f"signs-{language}"}.isdisjoint(self._packs.names()):
            return
        examples, packs = self._examples.all(), self._packs
        newest = {example.name: example for example in examples}
        with remembered(packs.data_dir, examples) as memory:
            recogniser = open_recogniser(
                language, self._reading.vocabulary, examples, packs, memory
            )
        averages = open_movements(self._packs, language)
        synonyms = dict(enumerate(recogniser.built_in.entries))
        for number, label in recogniser.glossary.labels.items():
            also = tuple(name for name in synonyms.get(number, ()) if name != label)
            entry = Entry(
                label, "sign", also, takes.get(label, 0), label in newest or label in averages
            )
            if label in newest:  # The owner's own way is the one that caregivers will see.
                yield _Page(entry, functools.partial(_as_taught, newest[label]))
            else:
                yield _Page(entry, functools.partial(averages.__getitem__, label))

    def _symbols(self, takes: Mapping[str, int]) -> Iterator[_Page]:
        if (name := f"alphabet-{self._reading.language}") not in self._packs.names():
            return
        alphabet = self._packs.open(name, speller.FEATURES)
        for symbol, shape in shapes_in(alphabet).items():
            kind = "digit" if symbol in alphabet.parameters["digits"] else "letter"
            entry = Entry(symbol, kind, (), takes.get(symbol, 0), film=True)
            yield _Page(entry, functools.partial(_as_spelled, symbol, shape))


def _as_taught(example: Example) -> Strip:
    strip = example_strip(example.recording)[:: round(ROW_SECONDS * RATE)]
    handed: Strip = right_handed(strip[np.newaxis])[0]
    return handed


def _as_spelled(symbol: str, shape: Floats) -> Strip:
    right = letter_rows(symbol, shape) * LETTER_PALM
    right[..., :2] += np.subtract(LETTER_PLACE, (right[..., 0].max(), right[0, WRIST, 1]))
    return np.stack([right, absent(*right.shape)], axis=1)
