"""Trains the encoder, through a cosine classifier that is then thrown away."""

from collections.abc import Sequence
from copy import deepcopy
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
    takes: Sequence[Take], glosses: Glosses, steps: Sequence[int], checkpoints: Path
) -> nn.Module:
    """`steps` gives one run on all signs alike, and then runs on the use that matters most:
    learners at a desk, signing everyday signs. `checkpoints` starts their file names."""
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
    general, *focused = steps
    fit(
        model,
        partial(loss, Timing(takes, rng), weights),
        general,
        Path(f"{checkpoints}-{general}.pt"),
    )
    states = [deepcopy(model.state_dict())]
    focus = partial(
        loss, Timing(takes, rng, LEARNERS), weights * np.where(common, EVERYDAY_WEIGHT, 1)
    )
    for run, count in enumerate(focused):
        model.load_state_dict(states[0])
        fit(model, focus, count, Path(f"{checkpoints}-{general}-{count}-{run}.pt"), FOCUS_PACE)
        states.append(deepcopy(model.state_dict()))
    # Runs that share a start can be averaged, which acts as an ensemble at the cost of one model.
    model.load_state_dict({name: sum(s[name] for s in states) / len(states) for name in states[0]})
    return encoder
