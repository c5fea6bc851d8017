"""Trains the encoder, through a cosine classifier that is then thrown away."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from handsay_training.signs.fitting import fit, half_precision
from handsay_training.signs.glosses import Glosses, read_list
from handsay_training.signs.networks import SegmentNetwork
from handsay_training.signs.takes import Take
from handsay_training.signs.timing import Timing

BATCH = 192
WIDTH, DEPTH, EMBEDDING, DROPOUT = 256, 5, 192, 0.25
SCALE, MARGIN, SMOOTHING, MIXUP = 16.0, 0.1, 0.1, 0.2
LEARNERS, EVERYDAY_WEIGHT, FOCUS_PACE = 0.5, 2.0, 0.35
DESK_WEIGHT = 0.4
"""The desk clips are many takes of few signs. At full weight, any close camera suggests those."""


def train_encoder(
    takes: Sequence[Take], glosses: Glosses, steps: tuple[int, int], checkpoints: Path
) -> nn.Module:
    """`steps` on all signs alike, and then on the use that matters most: learners at a desk,
    signing from the everyday vocabulary. `checkpoints` is the start of their file names."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    targets = torch.zeros(len(takes), len(glosses.entries))
    for row, take in enumerate(takes):
        numbers = list(glosses.numbers(take.label))
        targets[row, numbers] = 1 / len(numbers)
    weights = np.array([DESK_WEIGHT if take.source == "desk" else 1 for take in takes])
    encoder = SegmentNetwork(WIDTH, DEPTH, EMBEDDING, DROPOUT)
    classes = nn.Parameter(torch.randn(len(glosses.entries), EMBEDDING) * 0.1)

    def loss(timing: Timing, weights: NDArray[np.float64]) -> Tensor:
        rows = rng.choice(len(takes), BATCH, p=weights / weights.sum())
        features = torch.from_numpy(timing.features([timing.cut(takes[row]) for row in rows]))
        blend = torch.from_numpy(rng.beta(MIXUP, MIXUP, (BATCH, 1))).float()
        features = features.lerp(features.roll(1, 0), blend[..., None, None])
        target = targets[rows].lerp(targets[rows].roll(1, 0), blend)
        with half_precision():
            cosines = normalize(encoder(features)) @ normalize(classes).T
        logits = SCALE * (cosines.float() - MARGIN * target)
        return cross_entropy(logits, target, label_smoothing=SMOOTHING)

    everyday = {number for gloss in read_list("everyday.txt") for number in glosses.numbers(gloss)}
    common = np.array([not everyday.isdisjoint(glosses.numbers(take.label)) for take in takes])
    model = nn.ModuleList([encoder, nn.ParameterList([classes])])
    general = partial(loss, Timing(takes, rng), weights)
    fit(model, general, steps[0], Path(f"{checkpoints}-{steps[0]}.pt"))
    focused = partial(
        loss, Timing(takes, rng, LEARNERS), weights * np.where(common, EVERYDAY_WEIGHT, 1)
    )
    fit(model, focused, steps[1], Path(f"{checkpoints}-{steps[0]}-{steps[1]}.pt"), FOCUS_PACE)
    return encoder
