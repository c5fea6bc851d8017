"""A signer made from a pack's average hands, so that these tests need no data set."""

from dataclasses import replace
from functools import cache

import numpy as np

from handsay.landmarks import Landmarks, absent
from handsay.packs import open_pack
from handsay.reading.spelling.speller import FEATURES
from handsay.reading.tokens import Mode
from handsay.recordings.recording import Recording
from handsay.stages import open_reader, read_whole
from handsay_training.alphabets.recipe import Stills, load_recipe
from handsay_training.alphabets.streams import Signer, Style


@cache
def pack(language="ase"):
    return open_pack(f"alphabet-{language}", FEATURES)


def poses(language="ase"):
    arrays = pack(language).arrays("poses.npz")
    return dict(zip(arrays["labels"].tolist(), arrays["hands"], strict=True))


def spell(text, language="ase", seed=0, hands=None, **style):
    """`hands` replaces some of the average hands."""
    shapes = poses(language) | (hands or {})
    labels = np.array(list(shapes))
    stills = Stills(np.array(list(shapes.values())), labels, labels, labels)
    signer = Signer(stills, load_recipe(language).strokes)
    return signer.spell(text, Style(**{"noise": 0.01, **style}), np.random.default_rng(seed))


def photo(hand):
    hands = absent(2, 21, 3)
    hands[0] = hand * 0.2 + [0.5, 0.7, 0]
    return Recording.collect([Landmarks(0, hands)])


def nobody(seconds):
    return Recording.collect(map(Landmarks, np.arange(0, seconds, 1 / 30)))


def then(*recordings):
    frames = []
    for recording in recordings:
        start = frames[-1].time + 1 / 30 if frames else 0
        frames += [replace(frame, time=start + frame.time) for frame in recording]
    return Recording.collect(frames)


def read(recording, mode=Mode.LETTERS, **options):
    messages = read_whole(recording, open_reader(mode, **options))
    return [token for message in messages for token in message]


def labels(recording, mode=Mode.LETTERS, **options):
    return [token.label for token in read(recording, mode, **options)]
