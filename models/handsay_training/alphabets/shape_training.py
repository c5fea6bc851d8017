"""Trains the network that scores one still hand."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from handsay.landmarks import Floats, palm_length
from handsay.reading.handshape import MIRROR
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.shapes import features
from handsay_training.alphabets import anatomy
from handsay_training.alphabets.anatomy import Array
from handsay_training.alphabets.fitting import fit
from handsay_training.alphabets.recipe import Stills
from handsay_training.corpus import load_clips

BATCH = 256
WIDTH = 256
NO_LETTER = -1
AMOUNT = 1.0
MIX = 0.5
SMOOTH = 0.05


class Hands:
    """An endless supply of varied hands, with the index of each one's shape."""

    def __init__(self, stills: Stills, alphabet: Alphabet, rng: np.random.Generator) -> None:
        self._alphabet, self._rng, self._hands = alphabet, rng, stills.hands
        names = list(alphabet.shapes)
        self._shapes = np.array([names.index(alphabet.twins.get(s, s)) for s in stills.labels])
        # A thousand frames of one person say little more than a hundred do.
        _, group, sizes = np.unique(
            np.char.add(stills.signers, stills.labels), return_inverse=True, return_counts=True
        )
        weights = sizes[group] ** -0.75
        self._chances = []
        for shape in range(len(names)):
            members = np.flatnonzero(self._shapes == shape)
            self._chances.append(
                rng.choice(members, 4096, p=weights[members] / weights[members].sum())
            )
        self._table = np.array(self._chances)
        self._open = anatomy.open_hand(stills.hands)
        idle = np.concatenate(
            [c.recording.hands for c in load_clips("not-signing/idle.npz")]
        ).reshape(-1, 21, 3)
        self._idle = anatomy.as_right_hands(idle[palm_length(idle) > 0])

    def _stills(self, shapes: Array) -> Floats:
        stills: Floats = self._hands[
            self._table[shapes, self._rng.integers(4096, size=len(shapes))]
        ]
        return stills

    def letters(self, shapes: Array) -> Floats:
        """Each finger lies between two people's way of making the shape."""
        rng, first, second = self._rng, self._stills(shapes), self._stills(shapes)
        share = rng.random((len(shapes), 1)) + rng.normal(0, 0.2, (len(shapes), 5))
        share = np.repeat(share.clip(0, 1), 4, axis=1)[..., None].astype(np.float32)
        mixed = anatomy.blend(first, anatomy.turned_like(second, first), share)
        return np.where(rng.random((len(shapes), 1, 1)) < MIX, mixed, first)

    def others(self, count: int) -> Floats:
        """Idle hands, limp hands, and hands halfway between two unlike letters."""
        rng = self._rng
        first, second = (self._stills(rng.integers(len(self._table), size=count)) for _ in range(2))
        unlike = anatomy.lengths(anatomy.turned_like(second, first) - first).max(axis=(1, 2)) > 0.9
        halfway = (first + (second - first) * rng.uniform(0.35, 0.65, (count, 1, 1)))[unlike][
            : count // 3
        ]
        limp = anatomy.relaxed(np.repeat(self._open[None], count // 4, axis=0), rng)
        idle = self._idle[rng.integers(len(self._idle), size=count - len(halfway) - len(limp))]
        return np.concatenate([halfway, limp, idle], dtype=np.float32)

    def batch(self, count: int) -> tuple[Floats, Array]:
        rng = self._rng
        shapes = rng.integers(len(self._table), size=count - count // 6)
        hands = anatomy.varied(
            np.concatenate([self.letters(shapes), self.others(count // 6)]), rng, AMOUNT
        )
        jitter = rng.uniform(0, 0.035, (count, 1, 1)).astype(np.float32) * np.float32([1, 1, 1.5])
        hands += rng.standard_normal(hands.shape, np.float32) * jitter
        hands[rng.random(count) < 0.5] *= MIRROR
        return features(hands, self._alphabet), np.pad(
            shapes, (0, count // 6), constant_values=NO_LETTER
        )


def train_shapes(hands: Hands, alphabet: Alphabet, steps: int) -> nn.Module:
    torch.manual_seed(0)
    network = nn.Sequential(
        nn.Linear(hands.batch(BATCH)[0].shape[1], WIDTH),
        nn.ReLU(),
        nn.Linear(WIDTH, WIDTH),
        nn.ReLU(),
        nn.Linear(WIDTH, len(alphabet.shapes) + 1),
    )

    def loss() -> torch.Tensor:
        rows, shapes = map(torch.from_numpy, hands.batch(BATCH))
        scores = network(rows)
        which = cross_entropy(
            scores[:, :-1], shapes, ignore_index=NO_LETTER, label_smoothing=SMOOTH
        )
        return which + binary_cross_entropy_with_logits(
            scores[:, -1], (shapes == NO_LETTER).float()
        )

    return fit(network, loss, steps, rate=4e-3)


def scorer(network: nn.Module) -> Callable[[Floats], Floats]:
    """The unquantised network, as `ShapeReader` takes it."""
    return lambda rows: network(torch.from_numpy(rows)).detach().numpy()
