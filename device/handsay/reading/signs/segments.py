"""Candidate segments between cuts, and the best way to cover the signing with them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from handsay.landmarks import Floats
from handsay.reading.signs.encoder import Activity, unit
from handsay.reading.spelling.held import Held

NEIGHBOUR_OVERLAP = 0.6
"""Segments that share this much of their joint length are cuts of one sign."""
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
    gesture_excess: float = 0.0


@dataclass(frozen=True)
class Scoring:
    """What a unit of weight earns under each reading, in units of cosine similarity.

    The pack's manifest holds the values.
    """

    gate: float
    """For the gate's full belief in the reading."""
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
    """A longer run of movement, which may be talk, needs one sign with this much `conviction`."""

    def as_sign(self, segment: Segment) -> float:
        return self.gate * segment.chances[Activity.SIGN] + segment.similarity

    def conviction(self, segment: Segment) -> float:
        return self.as_sign(segment) - segment.gesture_excess


@dataclass(frozen=True)
class Span:
    """A segment on the best path."""

    segment: Segment
    activity: Activity


@dataclass(frozen=True)
class _Path:
    score: float
    last: Span | None = None
    before: "_Path | None" = None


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
    paths = {
        min(s.start for s in segments): [_Path(0), _Path(0 if in_word else -scoring.token_cost)]
    }
    clear = [((held.start + held.end) / 2, held.confidence * held.fresh) for held in letters or ()]
    for segment in segments:
        outside, inside = paths[segment.start]
        either = max(outside, inside, key=_score)
        idle = scoring.unexplained + scoring.idle * segment.chances[Activity.IDLE]
        options = [_extended(either, segment, Activity.IDLE, idle)]
        if segment.embedding is not None:
            earned = scoring.as_sign(segment)
            options.append(_extended(either, segment, Activity.SIGN, earned, scoring.token_cost))
        earned = scoring.unexplained + scoring.spelling * (
            segment.chances[Activity.SPELLING] - EVEN
        )
        bonus = scoring.letter * sum(c for time, c in clear if segment.start <= time < segment.end)
        spelled = [
            _extended(inside, segment, Activity.SPELLING, earned, -bonus),
            _extended(outside, segment, Activity.SPELLING, earned, scoring.token_cost - bonus),
        ]
        ends = paths.setdefault(segment.end, [_Path(-1e9), _Path(-1e9)])
        ends[0] = max(ends[0], *options, key=_score)
        if letters is not None:
            ends[1] = max(ends[1], *spelled, key=_score)
    spans: list[Span] = []
    path: _Path | None = max(paths[segments[-1].end], key=_score)
    while path and path.last:
        spans.append(path.last)
        path = path.before
    return [_with_neighbours(span, segments) for span in reversed(spans)]


def _with_neighbours(span: Span, segments: Sequence[Segment]) -> Span:
    """A sign, read from every similar cut of it: no one cut is exactly right."""
    chosen = span.segment
    if span.activity is not Activity.SIGN:
        return span
    opinions = [
        other.embedding * np.float32(other.chances[Activity.SIGN] + 1e-3)
        for other in segments
        if other.embedding is not None
        and min(other.end, chosen.end) - max(other.start, chosen.start)
        >= NEIGHBOUR_OVERLAP * (max(other.end, chosen.end) - min(other.start, chosen.start))
    ]
    return replace(span, segment=replace(chosen, embedding=unit(np.sum(opinions, axis=0))))


def _score(path: _Path) -> float:
    return path.score


def _extended(
    path: _Path, segment: Segment, activity: Activity, earned: float, cost: float = 0.0
) -> _Path:
    return _Path(path.score + segment.weight * earned - cost, Span(segment, activity), path)
