"""Chooses the pack's thresholds with the sibling encoder, on signers that it never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from handsay.body.body import Body
from handsay.reading.motion import Motion
from handsay.reading.signs.encoder import Activity
from handsay.reading.signs.glossary import Calibration, Glossary
from handsay.reading.signs.lattice import Lattice
from handsay.reading.signs.phrases import Phrasing
from handsay.reading.signs.recogniser import Recogniser
from handsay.reading.signs.segments import Scoring, Segment, best_path
from handsay.reading.spelling.held import Held
from handsay.reading.spelling.speller import Speller
from handsay.recordings.recording import Recording
from handsay_training.signs.glosses import Glosses
from handsay_training.signs.scores import Marker
from handsay_training.signs.splits import unseen
from handsay_training.signs.streams import filmed, sentences, without_rests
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
)
START_SCORING = Scoring(
    gate=0.4,
    unexplained=0.6,
    idle=0.3,
    spelling=0.6,
    letter=0.2,
    token_cost=0.1,
    plausible=0.7,
    convincing=0.9,
)
SURE_PRECISION = 0.91
"""Of sure answers to signs in the vocabulary."""
SURE_OUTSIDE = 0.09
"""Of signs outside it."""
IMPLAUSIBLE, UNCONVINCING = 0.01, 0.2
"""The shares of real signs that may be dropped when made alone, and that need company."""
LOST_TO_SPELLING = 0.01
"""The word error that reading spelling too may add to signs."""
STREAMS = 80


def calibrate_confidence(
    recogniser: Recogniser, takes: Sequence[Take], glosses: Glosses
) -> Calibration:
    """`recogniser` has the everyday vocabulary; `takes` are of signs in it and outside it."""
    marker = Marker(glosses)
    found = [(take, _main_sign(take, recogniser)) for take in takes]
    takes = [take for take, sign in found if sign]
    looks = [(s.embedding, s.both_hands) for _, s in found if s and s.embedding is not None]
    inside = np.array([_known(recogniser, glosses, take) for take in takes])
    share = START_CALIBRATION.outside_share
    weights = np.where(inside, (1 - share) / inside.sum(), share / (~inside).sum())

    def outcomes(calibration: Calibration) -> tuple[np.ndarray, np.ndarray]:
        glossary = Glossary(recogniser.built_in, calibration, recogniser.labels, {})
        matches = [glossary.match(*look) for look in looks]
        right = [
            marker.same(m.ranked[0].label, t.label) for m, t in zip(matches, takes, strict=True)
        ]
        return np.array([match.ranked[0].confidence for match in matches]), np.array(right)

    def surprise(calibration: Calibration) -> float:
        confidence, right = outcomes(calibration)
        return float(-weights @ np.log(np.where(right, confidence, 1 - confidence) + 1e-6))

    grid = product(range(12, 28, 2), (0.35, 0.4, 0.45, 0.5, 0.55, 0.6))
    best = min(
        (replace(START_CALIBRATION, sharpness=s, unknown_similarity=u) for s, u in grid),
        key=surprise,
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
    """Least word error on signs alone, on the same varied as in training, and joined in streams."""
    rng, marker = np.random.default_rng(0), Marker(glosses)
    takes = [take for take in takes if _known(recogniser, glosses, take)]
    timing = Timing(takes, rng, learners=0.5)
    alone = [_case(filmed(take.strip), [take], recogniser, speller) for take in takes]
    varied = [filmed(timing.filmed(timing.cut(take))) for take in takes]
    cases = alone + [_case(r, [t], recogniser, speller) for r, t in zip(varied, takes, strict=True)]
    singles = list(cases)
    for parts in sentences(takes, STREAMS, rng):
        cases.append(_case(without_rests(parts, rng), parts, recogniser, speller))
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

    def bar(measure: Callable[[Segment], float], share: float) -> float:
        return round(float(np.quantile([max(map(measure, signs)) for signs in found], share)), 3)

    return replace(
        scoring,
        plausible=bar(scoring.as_sign, IMPLAUSIBLE),
        convincing=bar(scoring.conviction, UNCONVINCING),
    )


def _descend(error: Callable[[Scoring], float]) -> Scoring:
    """One weight at a time, in shrinking steps."""
    scoring, least = START_SCORING, error(START_SCORING)
    for step, name in product((0.1, 0.1, 0.05, 0.025), ("gate", "unexplained", "token_cost")):
        for change in (step, -step):
            tried = replace(scoring, **{name: round(max(getattr(scoring, name) + change, 0), 3)})
            if (measured := error(tried)) < least:
                scoring, least = tried, measured
                break
    return scoring
