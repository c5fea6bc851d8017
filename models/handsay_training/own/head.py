"""Fits the last layer of the network that scores one still hand."""

import numpy as np
from numpy.typing import NDArray

from handsay.landmarks import Floats
from handsay.reading.spelling.shapes import IS_DIGIT, NO_LETTER, sigmoid, softmax

NONE = -1
STEPS, BATCH, RATE = 400, 256, 0.02
PULL = 3e-3
"""Towards the starting weights. More suits strangers better, and fits the examples less."""


def fit_head(rows: Floats, roles: NDArray[np.intp], start: Floats, letters: int) -> Floats:
    """Weights like `start`, (inputs + 1, outputs), by Adam.

    `roles` (N, 3) is as `Alphabet.roles` gives it, or all `NONE` for a hand that is no symbol.
    """
    rng = np.random.default_rng(0)
    middle, spread = rows.mean(axis=0), rows.std(axis=0) + 0.1
    inputs = np.column_stack([(rows - middle) / spread, np.ones(len(rows), np.float32)])
    before = rows @ start[:-1] + start[-1]
    change, mean, square = np.zeros((3, *start.shape), np.float32)
    for step in range(1, STEPS + 1):
        batch = rng.integers(len(rows), size=BATCH)
        errors = _errors(before[batch] + inputs[batch] @ change, roles[batch], letters)
        slope = inputs[batch].T @ errors / BATCH + PULL * change
        mean += 0.1 * (slope - mean)
        square += 0.01 * (slope**2 - square)
        change -= RATE * (1 - step / STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
    scaled = change[:-1] / spread[:, None]
    weights: Floats = start + np.vstack([scaled, change[-1] - middle @ scaled])
    return weights


def _errors(scores: Floats, roles: NDArray[np.intp], letters: int) -> Floats:
    """The slope of the cross-entropy in each of the network's four questions."""
    letter, digit, only_digit = roles.T
    errors = np.zeros_like(scores)
    for among, right in ((slice(letters), letter), (slice(letters, IS_DIGIT), digit)):
        chances = softmax(scores[:, among])
        wanted = right[:, None] == np.arange(chances.shape[1])
        errors[:, among] = (chances - wanted) * (right != NONE)[:, None]
    errors[:, IS_DIGIT] = (sigmoid(scores[:, IS_DIGIT]) - only_digit) * (only_digit != NONE)
    errors[:, NO_LETTER] = sigmoid(scores[:, NO_LETTER]) - (only_digit == NONE)
    return errors
