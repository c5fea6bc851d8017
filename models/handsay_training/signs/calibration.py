"""Chooses the pack's thresholds with the sibling encoder, on signers that it never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from handsay.body.body import Body
from handsay.reading.motion import Motion
from handsay.reading.signs.encoder import Activity
from handsay.reading.signs.glossary import Calibration, Glossary, Match
from handsay.reading.signs.lattice import Lattice
from handsay.reading.signs.phrases import Phrasing, look
from handsay.reading.signs.recogniser import Recogniser
from handsay.reading.signs.segments import Scoring, Segment, best_path
from handsay.reading.spelling.held import Held
from handsay.reading.spelling.speller import Speller
from handsay.recordings.recording import Recording
from handsay_training.signs.glosses import Glosses
from handsay_training.signs.scores import Marker
from handsay_training.signs.searches import Searches
from handsay_training.signs.splits import unseen
from handsay_training.signs.streams import (
    LONGEST_FLUENT,
    Stream,
    filmed,
    sentences,
    stream_of,
    without_rests,
)
from handsay_training.signs.takes import Take
from handsay_training.signs.timing import Timing

START_CALIBRATION = Calibration(
    sharpness=22,
    unknown_similarity=0.5,
    gesture_lead=0.05,
    missing_hand=0.25,
    outside_share=0.35,
    sure_confidence=0.6,
    alarming_confidence=0.75,
    unread_confidence=0.03,
    same_sign_similarity=0.75,
    quick_sharpness=16,
    quick_unknown_similarity=0.55,
    quick_guess_confidence=0.2,
    sign_search=(13, -8, 1, 0, -3),
    example_search=(5, 6, -4, 1, 0, -4),
)
START_SCORING = Scoring(
    gate=0.625,
    quick=0.15,
    deliberate_tempo=1.2,
    fluent_tempo=1.5,
    unexplained=0.675,
    idle=0.3,
    spelling=0.6,
    letter=0.2,
    token_cost=0.05,
    plausible=0.7,
    convincing=0.5,
)
SURE_PRECISION = 0.91
"""Of sure answers to signs in the vocabulary."""
SURE_OUTSIDE = 0.09
"""Of signs outside it."""
IMPLAUSIBLE = 0.01
"""The share of real signs that may be dropped when made alone."""
LOST_TO_SPELLING = 0.01
"""The word error that reading spelling too may add to signs."""
STREAMS = 80

_Outcomes = tuple[np.ndarray, np.ndarray]
"""Each answer's confidence, and whether it is right."""


def calibrate_confidence(
    recogniser: Recogniser, takes: Sequence[Take], glosses: Glosses
) -> Calibration:
    """`recogniser` has the everyday vocabulary; `takes` are of signs in it and outside it."""
    marker = Marker(glosses)
    found = [(sign, take) for take in takes if (sign := _main_sign(take, recogniser))]
    takes = [take for _, take in found]
    inside = np.array([_known(recogniser, glosses, take) for take in takes])
    share = START_CALIBRATION.outside_share
    weights = np.where(inside, (1 - share) / inside.sum(), share / (~inside).sum())

    def outcomes(calibration: Calibration) -> _Outcomes:
        glossary = Glossary(recogniser.built_in, calibration, recogniser.labels, {})
        return _marked(marker, [(glossary.match(look(s), s.both_hands), take) for s, take in found])

    grid = product(range(12, 22), (0.5, 0.55, 0.6))
    best = min(
        (replace(START_CALIBRATION, sharpness=s, unknown_similarity=u) for s, u in grid),
        key=lambda calibration: weights @ _surprise(*outcomes(calibration)),
    )
    confidence, right = outcomes(best)
    for bar in np.arange(0.5, 0.96, 0.01).round(2).tolist():
        sure = confidence >= bar
        if (
            right[sure & inside].sum() >= SURE_PRECISION * (sure & inside).sum()
            and sure[~inside].mean() <= SURE_OUTSIDE
        ):
            break
    return replace(best, sure_confidence=bar, alarming_confidence=round((1 + 2 * bar) / 3, 2))


def _fluent_streams(
    takes: Sequence[Take], recogniser: Recogniser, glosses: Glosses, rng: np.random.Generator
) -> list[Stream]:
    """With common words as common as the pack expects."""
    usage = recogniser.built_in.usage * recogniser.built_in.fluent_factor
    chosen = sentences(
        takes, STREAMS, rng, LONGEST_FLUENT, lambda take: usage[glosses.numbers(take.label)[0]]
    )
    return [stream_of(parts, rng, fluent=True) for parts in chosen]


def calibrate_fluency(
    recogniser: Recogniser, takes: Sequence[Take], glosses: Glosses
) -> Calibration:
    """For quick signs and for search. `recogniser` has every sign, and its final scoring."""
    rng, marker = np.random.default_rng(0), Marker(glosses)
    takes = [take for take in takes if take.source != "desk"]
    fluent = _fluent_streams(takes, recogniser, glosses, rng)
    found = [
        (sign, stream.takes[np.abs(stream.spans.sum(axis=1) - sign.start - sign.end).argmin()])
        for stream in fluent
        for sign in _signs(_segments(stream.recording, recogniser), recogniser.scoring)
    ]
    joined = [stream_of(parts, rng) for parts in sentences(takes, STREAMS, rng)]
    start = Searches(joined + fluent, takes, recogniser, glosses).calibrated()

    def outcomes(calibration: Calibration) -> _Outcomes:
        glossary = Glossary(recogniser.built_in, calibration, recogniser.labels, {})
        return _marked(
            marker,
            [(glossary.match(look(s), s.both_hands, True, haste=1), take) for s, take in found],
        )

    grid = product(range(10, 20, 2), (0.5, 0.55, 0.6, 0.65, 0.7))
    best = min(
        (replace(start, quick_sharpness=s, quick_unknown_similarity=u) for s, u in grid),
        key=lambda calibration: _surprise(*outcomes(calibration)).mean(),
    )
    confidence, right = outcomes(best)
    signed = sum(len(stream.takes) for stream in fluent)
    bar = max(
        np.arange(0.05, 0.5, 0.01).round(2).tolist(),
        key=lambda bar: right[confidence >= bar].sum() / (signed + (confidence >= bar).sum()),
    )
    return replace(best, quick_guess_confidence=bar)


def _marked(marker: Marker, matches: Sequence[tuple[Match, Take]]) -> _Outcomes:
    confidence = [match.ranked[0].confidence for match, _ in matches]
    right = [marker.same(match.ranked[0].label, take.label) for match, take in matches]
    return np.array(confidence), np.array(right)


def _surprise(confidence: np.ndarray, right: np.ndarray) -> np.ndarray:
    surprise: np.ndarray = -np.log(np.where(right, confidence, 1 - confidence) + 1e-6)
    return surprise


def _main_sign(take: Take, recogniser: Recogniser) -> Segment | None:
    signs = _signs(_segments(filmed(take.strip), recogniser), recogniser.scoring)
    return max(signs, key=lambda sign: sign.weight, default=None)


def _segments(recording: Recording, recogniser: Recogniser) -> list[Segment]:
    first, *poses = map(Body().follow, recording)
    lattice = Lattice(recogniser, [first])
    for pose in poses:
        lattice.follow(pose)
    lattice.close()
    return lattice.segments


def _signs(segments: Sequence[Segment], scoring: Scoring) -> list[Segment]:
    spans = best_path(segments, scoring, None)
    return [span.segment for span in spans if span.activity is Activity.SIGN]


def _known(recogniser: Recogniser, glosses: Glosses, take: Take) -> bool:
    numbers = glosses.numbers(take.label)
    return any(number in recogniser.labels for number in numbers) and not unseen(numbers)


@dataclass(frozen=True)
class _Case:
    """A recording's segments and letters, which do not depend on the scoring."""

    segments: Sequence[Segment]
    letters: Sequence[Held]
    truths: Sequence[str]


def _case(
    recording: Recording, takes: Sequence[Take], recogniser: Recogniser, speller: Speller
) -> _Case:
    motion, poses = Motion(), map(Body().follow, recording)
    letters = [held for pose in poses for held in speller.follow(pose, motion.follow(pose))]
    truths = [take.label for take in takes]
    return _Case(_segments(recording, recogniser), letters + speller.flush(), truths)


def calibrate_scoring(
    recogniser: Recogniser, speller: Speller, takes: Sequence[Take], glosses: Glosses
) -> Scoring:
    """Least word error on signs alone, on the same varied as in training, and in streams."""
    rng, marker = np.random.default_rng(0), Marker(glosses)
    takes = [take for take in takes if _known(recogniser, glosses, take)]
    timing = Timing(takes, rng, learners=0.5)
    alone = [_case(filmed(take.strip), [take], recogniser, speller) for take in takes]
    varied = [filmed(timing.filmed(timing.cut(take))) for take in takes]
    cases = alone + [_case(r, [t], recogniser, speller) for r, t in zip(varied, takes, strict=True)]
    singles = list(cases)
    for parts in sentences(takes, STREAMS, rng):
        cases.append(_case(without_rests(parts, rng), parts, recogniser, speller))
    for stream in _fluent_streams(takes, recogniser, glosses, rng)[::2]:
        cases.append(_case(stream.recording, stream.takes, recogniser, speller))
    phrasing = Phrasing(recogniser, speller)

    def word_error(scoring: Scoring, spelling: bool = False) -> float:
        errors = 0
        for case in cases:
            spans = best_path(case.segments, scoring, case.letters if spelling else None)
            items = phrasing.items(spans, case.letters if spelling else ())
            errors += marker.word_errors([item.token for item in items], case.truths)
        return errors / sum(len(case.truths) for case in cases)

    scoring = _descend(word_error)
    allowed = word_error(scoring) + LOST_TO_SPELLING
    for spelling in np.arange(0.9, 0.55, -0.1).round(2).tolist():
        scoring = replace(scoring, spelling=spelling)
        if word_error(scoring, spelling=True) <= allowed:
            break
    found = list(filter(None, (_signs(case.segments, scoring) for case in singles)))

    earned = [max(map(scoring.as_sign, signs)) for signs in found]
    return replace(scoring, plausible=round(float(np.quantile(earned, IMPLAUSIBLE)), 3))


def _descend(error: Callable[[Scoring], float]) -> Scoring:
    """One weight at a time, in shrinking steps."""
    scoring, least = START_SCORING, error(START_SCORING)
    for step, name in product((0.1, 0.05, 0.025), ("gate", "quick", "unexplained", "token_cost")):
        for change in (step, -step):
            tried = replace(scoring, **{name: round(max(getattr(scoring, name) + change, 0), 3)})
            if (measured := error(tried)) < least:
                scoring, least = tried, measured
                break
    return scoring
