"""Stills made by our own tracker, so that the classifier learns its errors."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from handsay.camera.frame import Frame, Pixels
from handsay.stages import open_tracker
from handsay_training.alphabets.anatomy import as_right_hands
from handsay_training.alphabets.recipe import Stills
from handsay_training.corpus import datasets

TAKES = 6
"""How many times each photo is tracked, each time as another camera might have taken it."""


def load_photo(path: Path) -> Pixels:
    return np.ascontiguousarray(np.asarray(cv2.imread(str(path)), np.uint8)[..., ::-1])


def _retaken(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Tilted, perhaps mirrored, further away, dimmer and noisier."""
    side = int(np.exp(rng.uniform(np.log(80), np.log(320))))
    small = cv2.resize(
        pixels, (side, side * len(pixels) // pixels.shape[1]), interpolation=cv2.INTER_AREA
    )
    turn = cv2.getRotationMatrix2D(
        (side / 2, len(small) / 2), rng.normal(0, 8), rng.uniform(0.65, 1)
    )
    tilted = cv2.warpAffine(small, turn, small.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    lit = (
        255
        * (tilted / 255) ** rng.uniform(0.6, 1.7)
        * rng.uniform(0.5, 1.1)
        * rng.uniform(0.9, 1.1, 3)
    )
    noisy = lit + rng.normal(0, rng.uniform(0, 6), lit.shape)
    retaken: Pixels = noisy[:, :: rng.choice([-1, 1])].clip(0, 255).astype(np.uint8)
    return retaken


def tracked_stills(folders: Sequence[str], rng: np.random.Generator) -> Stills:
    """Photos are named `LABEL-number.jpg`, and a folder is named after its source."""
    tracker, hands, names = open_tracker(), [], []
    for path in sorted(path for folder in folders for path in (datasets() / folder).glob("*.jpg")):
        pixels = load_photo(path)
        for take in range(TAKES):
            tracker.reset()
            found = tracker.track(Frame(0, _retaken(pixels, rng) if take else pixels)).hands
            found = found[np.isfinite(found).all(axis=(1, 2))]
            if len(found) == 1:
                hands.append(found[0])
                names.append(
                    (path.stem.split("-")[0], f"{path.parent.name}-photos", path.parent.name)
                )
    return Stills(as_right_hands(np.array(hands)), *np.array(names).T)
