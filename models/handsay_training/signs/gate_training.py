"""Trains the gate, which tells a whole sign from a bad cut, spelling and idle hands."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from handsay.reading.signs.encoder import Activity
from handsay_training.signs.activities import Activities
from handsay_training.signs.fitting import fit, half_precision
from handsay_training.signs.networks import SegmentNetwork
from handsay_training.signs.takes import Take

BATCH = 128
WIDTH, DEPTH, DROPOUT = 96, 3, 0.05


def train_gate(takes: Sequence[Take], steps: int, checkpoint: Path) -> nn.Module:
    torch.manual_seed(0)
    activities = Activities(takes, spelled=min(steps, 2500), rng=np.random.default_rng(0))
    gate = SegmentNetwork(WIDTH, DEPTH, len(Activity), DROPOUT)

    def loss() -> Tensor:
        strips, truths = zip(*(activities.draw() for _ in range(BATCH)), strict=True)
        with half_precision():
            logits = gate(torch.from_numpy(activities.timing.features(strips)))
        return cross_entropy(logits.float(), torch.tensor(truths))

    fit(gate, loss, steps, checkpoint)
    return gate
