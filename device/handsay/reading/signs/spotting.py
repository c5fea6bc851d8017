"""Finds a sign in a recording, from an index of the segments that could be signs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from handsay.body.body import Body
from handsay.errors import InputError
from handsay.landmarks import Floats, Landmarks
from handsay.reading.signs.encoder import unit
from handsay.reading.signs.glossary import prototypes_of
from handsay.reading.signs.lattice import Lattice
from handsay.reading.signs.recogniser import Recogniser, example_strip
from handsay.reading.signs.segments import Segment
from handsay.reading.signs.vocabulary import choose, plain
from handsay.recordings.recording import Recording

INDEX_VERSION = 2
"""Raise this with any change to what an index holds. It also depends on the sign pack."""
KEPT_AT_A_CUT = 3
"""Of the segments that end together. More find a little more, in a larger index."""
EMBEDDING_SCALE = 256
"""Stores a unit vector as int8."""
FAINTEST, MOST_HITS = 1e-4, 500
"""Weaker hits, and any after this many in one recording, are left out."""
LIKELY = 0.5
"""Keeping the hits above this confidence best balances misses against false ones."""
APART_SECONDS = 0.3
"""A hit this near a better one is more of the same sign."""
KIN = 3
"""An example is also sought through this many built-in signs that it may be."""
BATCH = 4096
"""Segments are compared this many at a time, which bounds the memory used."""


@dataclass(frozen=True)
class Hit:
    start: float
    end: float
    """Seconds."""
    confidence: float


@dataclass(frozen=True)
class SignIndex:
    """One row for each segment. It does not depend on the vocabulary or on taught signs."""

    spans: NDArray[np.float64]
    """(N, 2): start and end in seconds."""
    embeddings: NDArray[np.int8]
    clues: Floats
    """(N, 3): its similarity to the built-in signs as a whole, and its `one_sign` and `haste`."""

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(*(arrays[field.name] for field in fields(cls)))


def index_signing(landmarks: Iterable[Landmarks], recogniser: Recogniser) -> SignIndex:
    """Holds a few seconds of landmarks at a time, and some 200 bytes for each segment."""
    numbers: list[float] = []
    embeddings = bytearray()
    for one in _segments(landmarks, recogniser.untaught()):
        assert one.embedding is not None
        numbers += one.start, one.end, one.similarity, one.one_sign, one.haste
        embeddings += (one.embedding * EMBEDDING_SCALE).round().clip(-127, 127).astype("b").data
    table = np.array(numbers).reshape(-1, 5)
    return SignIndex(
        table[:, :2].copy(),
        np.frombuffer(embeddings, np.int8).reshape(-1, recogniser.built_in.prototypes.shape[1]),
        table[:, 2:].astype(np.float32),
    )


def _segments(landmarks: Iterable[Landmarks], recogniser: Recogniser) -> Iterator[Segment]:
    def drained(lattice: Lattice) -> Iterator[Segment]:
        signs = [one for one in lattice.segments if one.embedding is not None]
        for end in sorted({one.end for one in signs}):
            ending = [one for one in signs if one.end == end]
            ending.sort(key=recogniser.scoring.as_sign)
            yield from lattice.strokes(ending[-KEPT_AT_A_CUT:])
        lattice.drain()

    lattice = None
    for pose in map(Body().follow, landmarks):
        if lattice is None:
            lattice = Lattice(recogniser, [pose])
        elif lattice.follow(pose):
            yield from drained(lattice)
    if lattice:
        lattice.close()
        yield from drained(lattice)


def find_sign(index: SignIndex, recogniser: Recogniser, label: str) -> list[Hit]:
    """Any built-in sign, whatever the vocabulary, or a taught one. Best first; none overlap."""
    tuned, built_in = recogniser.calibration, recogniser.built_in
    odds = [
        example_clues(index, recogniser, takes) @ tuned.example_search
        for name, takes in recogniser.taught.items()
        if plain(name) == plain(label)
    ]
    if (entry := built_in.numbers.get(plain(label))) is not None:
        odds.append(sign_clues(index, recogniser, entry) @ tuned.sign_search)
    if not odds:
        choose(built_in.entries, [label])  # It raises the error that names the nearest gloss.
        return []
    return hits_by(index, np.max(odds, axis=0))


def find_like(index: SignIndex, recogniser: Recogniser, example: Recording) -> list[Hit]:
    """The sign that `example` shows, which need not be a known one."""
    if not len(strip := example_strip(example)):
        raise InputError("No raised hand was found in the example. Use a clip of one sign.")
    clues = example_clues(index, recogniser, recogniser.embed(strip)[np.newaxis])
    return hits_by(index, clues @ recogniser.calibration.example_search)


def sign_clues(index: SignIndex, recogniser: Recogniser, entry: int) -> Floats:
    """(N, 5): what `Calibration.sign_search` weighs."""
    built_in = recogniser.built_in
    like = _nearest(index, built_in.prototypes[built_in.owners == entry])
    return np.column_stack([like, index.clues, np.ones_like(like)])


def example_clues(index: SignIndex, recogniser: Recogniser, takes: Floats) -> Floats:
    """(N, 6): what `Calibration.example_search` weighs. The sign that an example seems to be has
    prototypes from many signers, which know its variants better than the example does."""
    built_in, tuned = recogniser.built_in, recogniser.calibration
    like = _nearest(index, prototypes_of(takes))
    each = built_in.prototypes @ unit(takes.mean(axis=0))
    nearest = np.argsort(-each)[:KIN]
    odds = np.exp((each[nearest] - tuned.unknown_similarity) * tuned.sharpness)
    kin = like.copy()
    for row, chance in zip(nearest, odds / (1 + odds.sum()), strict=True):
        variants = built_in.prototypes[built_in.owners == built_in.owners[row]]
        kin += chance * (_nearest(index, variants) - like)
    return np.column_stack([like, kin, index.clues, np.ones_like(like)])


def _nearest(index: SignIndex, looks: Floats) -> Floats:
    nearest = np.empty(len(index.spans), np.float32)
    for first in range(0, len(nearest), BATCH):
        rows = slice(first, first + BATCH)
        nearest[rows] = (looks @ index.embeddings[rows].astype(np.float32).T).max(axis=0)
    return nearest / np.float32(EMBEDDING_SCALE)


def hits_by(index: SignIndex, log_odds: NDArray[np.floating[Any]]) -> list[Hit]:
    """The likeliest segments that do not overlap, best first."""
    confidence = 1 / (1 + np.exp(-log_odds))
    rows = np.flatnonzero(confidence >= FAINTEST)
    rows = rows[np.argsort(-confidence[rows])][: MOST_HITS * 10]
    starts, ends = index.spans[rows].T
    free = np.ones(len(rows), np.bool_)
    hits: list[Hit] = []
    while free.any() and len(hits) < MOST_HITS:
        best = free.argmax()
        hits.append(Hit(float(starts[best]), float(ends[best]), float(confidence[rows[best]])))
        free &= (starts > ends[best] + APART_SECONDS) | (ends < starts[best] - APART_SECONDS)
    return hits
