"""Candidate segments between cuts, and the best way to cover the signing with them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from operator import itemgetter

import numpy as np

from handsay.landmarks import Floats
from handsay.reading.signs.encoder import Activity, unit
from handsay.reading.spelling.held import Held

NEIGHBOUR_OVERLAP = 0.6
"""Segments that share this much of their joint length are cuts of one sign."""
RUSHED = 0.85
"""In a rush, a quick sign earns this share of what the gate gives a whole one."""
EVEN = 0.25
"""The gate's belief at which spelling earns as much as leaving the segment out."""


@dataclass(frozen=True, eq=False)
class Segment:
    start: float
    end: float
    """Seconds."""
    weight: float
    """How much signing it holds: its `progress`. Weights add up along a path."""
    chances: Sequence[float]
    """Of each `Activity`."""
    embedding: Floats | None = None
    """None when it is plainly not one sign."""
    both_hands: float = 0.0
    similarity: float = 0.0
    rush: float = 0.0
    """The chance that it is within fluent signing."""

    @property
    def one_sign(self) -> float:
        """The chance that it is one sign, at any pace."""
        return self.chances[Activity.SIGN] + self.chances[Activity.QUICK]

    @property
    def haste(self) -> float:
        """The chance that it is a quick sign, if it is a sign."""
        return self.chances[Activity.QUICK] / (self.one_sign + 1e-9)


@dataclass(frozen=True)
class Scoring:
    """What a unit of weight earns under each reading, in units of cosine similarity.

    The pack's manifest holds the values.
    """

    gate: float
    """For the gate's full belief in a whole sign."""
    quick: float
    """For its full belief in a quick sign, outside a rush. Higher splits more slow signs."""
    deliberate_tempo: float
    fluent_tempo: float
    """Between these two, the `tempo` shows more and more surely that the signing is fluent."""
    unexplained: float
    """For leaving it out. Higher drops more gestures, and more unclear signs."""
    idle: float
    """On top of that, for the gate's full belief that the hands are idle."""
    spelling: float
    """For its belief in spelling. Higher reads more as spelling and less as signs."""
    letter: float
    """Paid to spelling once for each clear letter in it, since signs seldom pass for letters."""
    token_cost: float
    """Paid once for each sign or run of spelling. Higher splits less and merges more."""
    plausible: float
    """A sign made on its own is shown if it earns this much."""
    convincing: float
    """A longer run with no sure sign may be talk: it needs this much clarity above chance."""

    def as_sign(self, segment: Segment) -> float:
        chances, quick = (
            segment.chances,
            self.quick + segment.rush * (RUSHED * self.gate - self.quick),
        )
        belief = self.gate * chances[Activity.SIGN] + quick * chances[Activity.QUICK]
        return belief + segment.similarity


@dataclass(frozen=True)
class Span:
    """A segment on the best path."""

    segment: Segment
    activity: Activity


_Path = tuple[float, Segment | None, Activity, "_Path | None"]
"""Its score, its last segment, how that is read, and the path before. A tuple, for speed."""
_NO_PATH: _Path = (-1e9, None, Activity.IDLE, None)


def best_path(
    segments: Sequence[Segment],
    scoring: Scoring,
    letters: Sequence[Held] | None,
    in_word: bool = False,
) -> list[Span]:
    """Spans from the first cut to the last. `segments` are in order of their ends.

    `letters` are those held meanwhile, or None if spelling is not read. `in_word` says that
    spelling was going on just before.
    """
    if not segments:
        return []
    # For each cut, the best path that ends there outside and inside a run of spelling.
    cost = scoring.token_cost
    paths: dict[float, list[_Path]] = {
        min(s.start for s in segments): [
            (0.0, *_NO_PATH[1:]),
            (0.0 if in_word else -cost, *_NO_PATH[1:]),
        ]
    }
    middles = [(held.start + held.end) / 2 for held in letters or ()]
    clear = [0.0, *accumulate(held.confidence * held.fresh for held in letters or ())]
    for segment in segments:
        outside, inside = paths[segment.start]
        ends = paths.get(segment.end) or paths.setdefault(segment.end, [_NO_PATH, _NO_PATH])
        weight, chances = segment.weight, segment.chances
        before = outside if outside[0] >= inside[0] else inside
        earned = weight * (scoring.unexplained + scoring.idle * chances[Activity.IDLE])
        activity = Activity.IDLE
        if (
            segment.embedding is not None
            and (sign := weight * scoring.as_sign(segment) - cost) > earned
        ):
            earned, activity = sign, Activity.SIGN
        if before[0] + earned > ends[0][0]:
            ends[0] = before[0] + earned, segment, activity, before
        if letters is not None:
            earned = weight * (
                scoring.unexplained + scoring.spelling * (chances[Activity.SPELLING] - EVEN)
            )
            within = (
                clear[bisect_left(middles, segment.end)]
                - clear[bisect_left(middles, segment.start)]
            )
            before = inside if inside[0] >= outside[0] - cost else outside
            score = before[0] + earned + scoring.letter * within - cost * (before is outside)
            if score > ends[1][0]:
                ends[1] = score, segment, Activity.SPELLING, before
    spans: list[Span] = []
    path: _Path | None = max(paths[segments[-1].end], key=itemgetter(0))
    while path and path[1]:
        spans.append(Span(path[1], path[2]))
        path = path[3]
    signs = [segment for segment in segments if segment.embedding is not None]
    return [_with_neighbours(span, signs) for span in reversed(spans)]


def _with_neighbours(span: Span, segments: Sequence[Segment]) -> Span:
    """A sign, read from every similar cut of it: no one cut is exactly right."""
    chosen = span.segment
    if span.activity is not Activity.SIGN:
        return span
    opinions = [
        other.embedding * np.float32(other.one_sign + 1e-3)
        for other in segments
        if other.start < chosen.end
        and other.end > chosen.start
        and other.embedding is not None
        and min(other.end, chosen.end) - max(other.start, chosen.start)
        >= NEIGHBOUR_OVERLAP * (max(other.end, chosen.end) - min(other.start, chosen.start))
    ]
    return replace(span, segment=replace(chosen, embedding=unit(np.sum(opinions, axis=0))))
