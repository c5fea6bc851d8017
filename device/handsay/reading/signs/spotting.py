"""Finds a sign in a recording, from an index of the segments that could be signs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from handsay.body.body import Body
from handsay.errors import InputError
from handsay.landmarks import Floats, Landmarks
from handsay.reading.signs.encoder import Activity
from handsay.reading.signs.lattice import Lattice
from handsay.reading.signs.recogniser import Recogniser, example_strip
from handsay.reading.signs.segments import Segment
from handsay.reading.signs.vocabulary import choose, plain
from handsay.recordings.recording import Recording

INDEX_VERSION = 1
"""Raise this with any change to what an index holds. It also depends on the sign pack."""
KEPT_AT_A_CUT = 3
"""Of the segments that end together. More find a little more, in a larger index."""
EMBEDDING_SCALE = 256
"""Stores a unit vector as int8."""
FAINTEST, MOST_HITS = 1e-4, 500
"""Weaker hits, and any after this many in one recording, are left out."""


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
    similarity: Floats
    """To the built-in signs as a whole."""
    whole: Floats
    """The gate's belief that it is one sign."""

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
        numbers += one.start, one.end, one.similarity, one.chances[Activity.SIGN]
        embeddings += (one.embedding * EMBEDDING_SCALE).round().clip(-127, 127).astype("b").data
    table = np.array(numbers).reshape(-1, 4)
    return SignIndex(
        table[:, :2].copy(),
        np.frombuffer(embeddings, np.int8).reshape(-1, recogniser.built_in.prototypes.shape[1]),
        *table[:, 2:].T.astype(np.float32),
    )


def _segments(landmarks: Iterable[Landmarks], recogniser: Recogniser) -> Iterator[Segment]:
    def drained(lattice: Lattice) -> Iterator[Segment]:
        signs = [one for one in lattice.segments if one.embedding is not None]
        for end in sorted({one.end for one in signs}):
            ending = [one for one in signs if one.end == end]
            yield from sorted(ending, key=recogniser.scoring.as_sign)[-KEPT_AT_A_CUT:]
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
    built_in = recogniser.built_in
    entries = list(choose(built_in.entries, [label], recogniser.taught))
    looks = [built_in.prototypes[np.isin(built_in.owners, entries)]]
    looks += [takes for name, takes in recogniser.taught.items() if plain(name) == plain(label)]
    return _hits(index, recogniser, np.concatenate(looks))


def find_like(index: SignIndex, recogniser: Recogniser, example: Recording) -> list[Hit]:
    """The sign that `example` shows, which need not be a known one."""
    if not len(strip := example_strip(example)):
        raise InputError("No raised hand was found in the example. Use a clip of one sign.")
    return _hits(index, recogniser, recogniser.embed(strip)[np.newaxis])


def _hits(index: SignIndex, recogniser: Recogniser, looks: Floats) -> list[Hit]:
    like = (index.embeddings @ looks.T).max(axis=1, initial=-EMBEDDING_SCALE) / EMBEDDING_SCALE
    tuned = recogniser.calibration
    rival = np.maximum(index.similarity - 0.15, tuned.unknown_similarity)
    confidence = (0.5 + index.whole / 2) / (1 + np.exp((rival - like) * tuned.sharpness))
    rows = np.flatnonzero(confidence >= FAINTEST)
    rows = rows[np.argsort(-confidence[rows])][: MOST_HITS * 10]
    hits: list[Hit] = []
    while len(rows) and len(hits) < MOST_HITS:
        start, end = index.spans[rows[0]].tolist()
        hits.append(Hit(start, end, float(confidence[rows[0]])))
        rows = rows[(index.spans[rows, 0] >= end) | (index.spans[rows, 1] <= start)]
    return hits
