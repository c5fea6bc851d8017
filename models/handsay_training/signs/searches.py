"""Searching synthesised streams, where every sign's place is known: its score, and its weights."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from handsay.landmarks import Floats, Landmarks
from handsay.reading.signs.glossary import Calibration
from handsay.reading.signs.recogniser import Recogniser
from handsay.reading.signs.spotting import (
    LIKELY,
    Hit,
    example_clues,
    find_like,
    find_sign,
    hits_by,
    index_signing,
    sign_clues,
)
from handsay_training.signs.glosses import Glosses
from handsay_training.signs.streams import HEAD, Stream, filmed
from handsay_training.signs.takes import Take

OVERLAPS = np.linspace(0.2, 0.8, 13)
"""The ECCV 2022 sign-spotting challenge pools hits over these bars for intersection over union."""
REST_SECONDS = 1.0
Spans = NDArray[np.float64]
"""(N, 2): start and end in seconds."""


@dataclass(frozen=True)
class Query:
    entry: int
    example: Take
    """Its signer's own streams are not searched."""
    truths: Spans


class Searches:
    """The streams end to end, as one recording in which every sign is sought."""

    def __init__(
        self,
        streams: Sequence[Stream],
        examples: Sequence[Take],
        recogniser: Recogniser,
        glosses: Glosses,
    ) -> None:
        self._recogniser, self._streams = recogniser, streams
        self._starts = np.cumsum([0, *(s.recording.time[-1] + REST_SECONDS for s in streams)])
        self._signers = np.array([stream.takes[0].signer for stream in streams])
        self.index = index_signing(self._frames(), recogniser)
        places = defaultdict(list)
        for stream, start in zip(streams, self._starts, strict=False):
            for take, span in zip(stream.takes, stream.spans, strict=True):
                for entry in glosses.numbers(take.label):
                    places[entry].append(span + start)
        queries: dict[int, Query] = {}
        for number in np.random.default_rng(0).permutation(len(examples)):
            example = examples[number]
            entries = glosses.numbers(example.label)
            truths = np.unique(np.reshape([s for e in entries for s in places[e]], (-1, 2)), axis=0)
            if len(truths := truths[self._by_others(truths, example)]):
                queries.setdefault(entries[0], Query(entries[0], example, truths))
        self.queries = list(queries.values())

    def _frames(self) -> Iterator[Landmarks]:
        for stream, start, following in zip(
            self._streams, self._starts, self._starts[1:], strict=False
        ):
            yield from replace(stream.recording, time=stream.recording.time + start)
            for time in np.arange(following - REST_SECONDS + 0.1, following - 0.05, 0.1).tolist():
                yield Landmarks(time, head=HEAD)

    def _by_others(self, spans: Spans, example: Take) -> NDArray[np.bool_]:
        streams = np.searchsorted(self._starts, spans.mean(axis=1)) - 1
        others: NDArray[np.bool_] = self._signers[streams] != example.signer
        return others

    def f1(self, search: Callable[[Query], list[Hit]]) -> float:
        """Pooled over all queries and all `OVERLAPS`, of the hits that are `LIKELY`."""
        right = counted = 0.0
        for query in self.queries:
            found = np.reshape(
                [(h.start, h.end) for h in search(query) if h.confidence >= LIKELY], (-1, 2)
            )
            found = found[self._by_others(found, query.example)]
            # Hits do not overlap, so each true sign is credited with its best one.
            right += _credit(_overlaps(found, query.truths).max(axis=0, initial=0)).sum()
            counted += len(found) + len(query.truths)
        return 2 * right / counted

    def by_example(self) -> float:
        return self.f1(lambda q: find_like(self.index, self._recogniser, filmed(q.example.strip)))

    def by_name(self) -> float:
        entries = self._recogniser.built_in.entries
        return self.f1(lambda q: find_sign(self.index, self._recogniser, entries[q.entry][0]))

    def calibrated(self) -> Calibration:
        """The recogniser's calibration, with search weights fitted to these streams."""
        index, recogniser = self.index, self._recogniser

        def example(query: Query) -> Floats:
            return example_clues(index, recogniser, recogniser.embed(query.example.strip)[None])

        return replace(
            recogniser.calibration,
            sign_search=self._weights(lambda query: sign_clues(index, recogniser, query.entry)),
            example_search=self._weights(example),
        )

    def _weights(self, clues_for: Callable[[Query], Floats]) -> list[float]:
        """A logistic fit to each segment's credit, shifted so that `LIKELY` gives the best F1."""
        clues = {query.entry: clues_for(query) for query in self.queries}
        inputs, credits = [], []
        for query in self.queries:
            rows = self._by_others(self.index.spans, query.example) & (
                clues[query.entry][:, 0] > 0.2
            )
            inputs.append(clues[query.entry][rows])
            credits.append(_credit(_overlaps(self.index.spans[rows], query.truths).max(axis=1)))
        weights = _logistic(np.concatenate(inputs), np.concatenate(credits))

        def f1(shift: float) -> float:
            def likely(query: Query) -> list[Hit]:
                odds = clues[query.entry] @ weights + shift
                return hits_by(self.index, np.where(odds > 0, odds, -20))

            return self.f1(likely)

        weights[-1] += max(np.arange(-1, 3, 0.25).tolist(), key=f1)
        rounded: list[float] = weights.round(2).tolist()
        return rounded


def _overlaps(found: Spans, truths: Spans) -> NDArray[np.float64]:
    """(found, truths): intersection over union."""
    low, high = np.minimum(found[:, None], truths), np.maximum(found[:, None], truths)
    overlaps: NDArray[np.float64] = (low[..., 1] - high[..., 0]) / (high[..., 1] - low[..., 0])
    return overlaps


def _credit(overlaps: NDArray[np.float64]) -> NDArray[np.float64]:
    credit: NDArray[np.float64] = (overlaps[:, None] >= OVERLAPS - 1e-9).mean(axis=1)
    return credit


def _logistic(inputs: Floats, targets: NDArray[np.float64]) -> NDArray[np.float64]:
    """By Newton's method."""
    weights = np.zeros(inputs.shape[1])
    for _ in range(15):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * (chances * (1 - chances))) @ inputs + 1e-3 * np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (targets - chances))
    return weights
