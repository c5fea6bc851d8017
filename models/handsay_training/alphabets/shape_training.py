"""Trains the network that scores one still hand."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from handsay.landmarks import Floats, palm_length
from handsay.reading.handshape import MIRROR
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.shapes import IS_DIGIT, NO_LETTER, features
from handsay_training.alphabets import anatomy
from handsay_training.alphabets.anatomy import Array
from handsay_training.alphabets.fitting import fit
from handsay_training.alphabets.recipe import Stills
from handsay_training.corpus import load_clips

BATCH = 256
WIDTH = 256
DRAWS = 4096
"""Stills drawn in advance for each symbol."""
DIGIT_WEIGHT = torch.tensor(0.15)
"""Digits are spelled far less often than they are trained on."""
NONE = -1
UNLIKE_PALMS = 0.9
"""Halfway between two shapes is no letter if some point moves this far between them."""


class Hands:
    """An endless supply of varied hands, each with what the network should say of it."""

    def __init__(
        self, stills: Stills, alphabet: Alphabet, rng: np.random.Generator, variety: float = 1.0
    ) -> None:
        self._alphabet, self._rng, self._hands = alphabet, rng, stills.hands
        self._variety = variety
        groups = np.char.add(stills.signers, stills.labels)
        _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        # A thousand frames of one person say little more than a hundred do.
        weights = sizes[group] ** -0.75
        symbols = [symbol for symbol in alphabet.symbols if symbol in stills.labels]
        members = [weights * (stills.labels == symbol) for symbol in symbols]
        self._draws = np.array([rng.choice(len(m), DRAWS, p=m / m.sum()) for m in members])
        # Digits have more signers than letters, so they need fewer turns.
        turns = np.array([0.6 if symbol in alphabet.digits else 1 for symbol in symbols])
        self._turns = turns / turns.sum()
        self._targets = np.array([*map(alphabet.roles, symbols), (NONE, NONE, NONE)])
        self._open = anatomy.open_hand(stills.hands)
        clips = load_clips("not-signing/idle.npz")
        idle = np.concatenate([clip.recording.hands for clip in clips]).reshape(-1, 21, 3)
        self._idle = anatomy.as_right_hands(idle[palm_length(idle) > 0])

    def batch(self, count: int) -> tuple[Floats, Array]:
        """Features, and for each row its letter, its digit and whether it is only a digit."""
        rng, others = self._rng, count // 7
        symbols = rng.choice(len(self._turns), count - others, p=self._turns)
        hands = anatomy.varied(
            np.concatenate([self._stills(symbols), self._others(others)]), rng, self._variety
        )
        jitter = rng.uniform(0, 0.035, (count, 1, 1)) * [1, 1, 1.5]
        hands += rng.standard_normal(hands.shape) * jitter
        hands[rng.random(count) < 0.5] *= MIRROR
        targets = self._targets[np.pad(symbols, (0, others), constant_values=NONE)]
        # Hundreds of people's 1 would stretch D over its neighbours, so it seldom counts as D.
        targets[(targets[:, 2] == 1) & (rng.random(count) > 0.2), 0] = NONE
        return features(hands, self._alphabet), targets

    def _stills(self, symbols: Array) -> Floats:
        drawn = self._draws[symbols, self._rng.integers(DRAWS, size=len(symbols))]
        stills: Floats = self._hands[drawn]
        return stills

    def _others(self, count: int) -> Floats:
        """Idle hands, limp hands, and hands halfway between two unlike letters."""
        rng = self._rng
        first, second = (self._stills(rng.integers(len(self._draws), size=count)) for _ in range(2))
        apart = anatomy.lengths(anatomy.turned_like(second, first) - first).max(axis=(1, 2))
        halfway = first + (second - first) * rng.uniform(0.35, 0.65, (count, 1, 1))
        halfway = halfway[apart > UNLIKE_PALMS][: count // 3]
        limp = anatomy.relaxed(np.repeat(self._open[None], count // 4, axis=0), rng)
        idle = self._idle[rng.integers(len(self._idle), size=count - len(halfway) - len(limp))]
        return np.concatenate([halfway, limp, idle], dtype=np.float32)


class ShapeNetwork(nn.Module):
    """Several small networks, averaged. Each alone has its own ideas about unfamiliar hands."""

    def __init__(self, inputs: int, outputs: int, members: int) -> None:
        super().__init__()
        self.members = nn.ModuleList(
            nn.Sequential(
                nn.Linear(inputs, WIDTH),
                nn.ReLU(),
                nn.Linear(WIDTH, WIDTH // 2),
                nn.ReLU(),
                nn.Linear(WIDTH // 2, outputs),
            )
            for _ in range(members)
        )

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return torch.stack([member(rows) for member in self.members]).mean(dim=0)


def train_shapes(hands: Hands, alphabet: Alphabet, steps: int, members: int) -> nn.Module:
    torch.manual_seed(0)
    network = ShapeNetwork(hands.batch(BATCH)[0].shape[1], len(alphabet.symbols) + 2, members)
    count = len(alphabet.letters)

    def loss() -> torch.Tensor:
        rows, targets = map(torch.from_numpy, hands.batch(BATCH))
        letter, digit, only_digit = targets.repeat(members, 1).unbind(dim=1)
        scores = torch.cat([member(rows) for member in network.members])
        shown = only_digit != NONE
        total = cross_entropy(scores[:, :count], letter, ignore_index=NONE, label_smoothing=0.02)
        total += binary_cross_entropy_with_logits(scores[:, NO_LETTER], (~shown).float())
        total += binary_cross_entropy_with_logits(
            scores[shown, IS_DIGIT], only_digit[shown].float(), pos_weight=DIGIT_WEIGHT
        )
        if alphabet.digits:
            digits = scores[:, count:IS_DIGIT]
            total += cross_entropy(digits, digit, ignore_index=NONE, label_smoothing=0.01) / 2
        return total

    return fit(network, loss, steps, rate=4e-3)


def scorer(network: nn.Module) -> Callable[[Floats], Floats]:
    """The unquantised network, as `ShapeReader` takes it."""
    return lambda rows: network(torch.from_numpy(rows)).detach().numpy()
