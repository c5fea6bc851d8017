"""Measures teaching, on glosses that the sibling encoder never saw, beside DTW on joint angles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from handsay.landmarks import BONES, Floats
from handsay.packs import Shelf
from handsay.reading.example import Example
from handsay.reading.signs.encoder import unit
from handsay.reading.signs.features import moments, progress, right_handed
from handsay.reading.signs.strip import Strip
from handsay.reading.tokens import Mode
from handsay.stages import open_reader, open_recogniser, tokens_in
from handsay_training.corpus import Clip, load_clips
from handsay_training.signs.glosses import Glosses
from handsay_training.signs.splits import TRAINING, unseen
from handsay_training.signs.takes import make_takes

SIGNS = 20
ROUNDS = 25
Lesson = tuple[list[tuple[str, Clip]], list[tuple[str, Clip]]]
"""Named examples, and named clips to read."""


def teaching_accuracy(sibling: Path, glosses: Glosses, examples: int) -> dict[str, float]:
    """The share right through the streaming reader, on whole clips, and by DTW."""
    right: dict[str, list[bool]] = defaultdict(list)
    packs = Shelf.over(sibling)
    for taught, tests in _lessons(glosses, examples):
        lesson = [Example(name, clip.recording) for name, clip in taught]
        reader = open_reader(Mode.SIGNS, vocabulary="taught", examples=lesson, packs=packs)
        recogniser = open_recogniser(vocabulary="taught", examples=lesson, packs=packs)
        templates = np.stack([_angles(take.stroke) for take in make_takes(c for _, c in taught)])
        for name, clip in tests:
            (take,) = make_takes([clip])
            tokens = tokens_in(clip.recording, reader)
            right["streaming"].append([token.label for token in tokens] == [name])
            match = recogniser.match(take.strip)
            right["whole"].append(match.ranked[0].label == name)
            nearest = int(_warped_distances(_angles(take.stroke), templates).argmin())
            right["dtw"].append(taught[nearest][0] == name)
    return {method: float(np.mean(marks)) for method, marks in right.items()}


def _lessons(glosses: Glosses, examples: int) -> Iterator[Lesson]:
    """Examples come from the training studios, and each clip to read from a dev signer."""

    def by_entry(clips: Sequence[Clip]) -> dict[int, list[Clip]]:
        grouped = defaultdict(list)
        for clip in clips:
            numbers = [number for number in glosses.numbers(clip.label) if unseen((number,))]
            if numbers and clip.source != "desk" and make_takes([clip]):
                grouped[numbers[0]].append(clip)
        return grouped

    rng = np.random.default_rng(0)
    shown, asked = by_entry(load_clips(TRAINING)), by_entry(load_clips("signs/dev/wlasl-*.npz"))
    usable = sorted(number for number in asked if len(shown[number]) >= 3)
    for _ in range(ROUNDS):
        taught, tests = [], []
        for number in rng.choice(usable, SIGNS, replace=False):
            name = f"NEW {number}"
            picks = rng.choice(len(shown[number]), examples, replace=False)
            taught += [(name, shown[number][pick]) for pick in picks]
            tests.append((name, asked[number][rng.integers(len(asked[number]))]))
        yield taught, tests


def _angles(strip: Strip) -> Floats:
    """(steps, 2 × 441): the angles between each hand's 20 bones and the line across its palm."""
    hands = right_handed(moments(strip, progress(strip))[np.newaxis])[0]
    starts, ends = np.array([*BONES, (5, 17)]).T
    bones = unit(hands[:, :, ends] - hands[:, :, starts])
    angles = np.arccos(np.clip(bones @ bones.swapaxes(-1, -2), -1, 1))
    flat: Floats = np.nan_to_num(angles).reshape(len(hands), -1)
    return flat


def _warped_distances(query: Floats, templates: Floats) -> Floats:
    """Dynamic time warping from the query to each template."""
    squares = (query**2).sum(axis=-1)[:, None] + (templates**2).sum(axis=-1)[:, None]
    costs = np.sqrt(np.maximum(squares - 2 * query @ templates.swapaxes(1, 2), 0))
    steps = len(query)
    totals = np.full((steps + 1, steps + 1, len(templates)), np.inf, np.float32)
    totals[0, 0] = 0
    for i, j in np.ndindex(steps, steps):
        before = np.minimum(np.minimum(totals[i, j + 1], totals[i + 1, j]), totals[i, j])
        totals[i + 1, j + 1] = costs[:, i, j] + before
    distances: Floats = totals[-1, -1]
    return distances
