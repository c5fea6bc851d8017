"""Which symbol one still hand shows."""

from collections.abc import Callable
from typing import Self

import numpy as np

from handsay.landmarks import Floats
from handsay.network import Network
from handsay.packs import Pack
from handsay.reading.handshape import MIRROR, shape_features
from handsay.reading.spelling.alphabet import Alphabet

MODEL = "shapes.tflite"
IS_DIGIT, NO_LETTER = -2, -1
"""The network scores each letter, then each digit, then these two."""
DIGIT_PRIOR = 0.1
"""With no context, how often a shape means its digit for each time that it means its letter."""
NEAR_TWIN_SHARE = 0.4
"""With no context, how often a clear 1 is meant as 1. Many people make their D that way."""
LEAST_CHANCE = 1e-5
FLAT = np.array([1, 1, 0], np.float32)


def features(hands: Floats, alphabet: Alphabet) -> Floats:
    return shape_features(hands if alphabet.uses_depth else hands * FLAT)


def normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def softmax(scores: Floats) -> Floats:
    return normalised(np.exp(scores - scores.max(axis=-1, keepdims=True, initial=-np.inf)))


def sigmoid(scores: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(scores / 2)) / 2
    return chances


class ShapeReader:
    def __init__(
        self, alphabet: Alphabet, score: Callable[[Floats], Floats], digits_only: bool = False
    ) -> None:
        """`score` runs the network on rows of features."""
        self._alphabet, self._score, self._digits_only = alphabet, score, digits_only
        letters, digits = alphabet.letters, alphabet.digits
        alike = [{letter: 1, **alphabet.look_alikes.get(letter, {})} for letter in letters]
        self._suggests = np.array([[row.get(s, 0) for s in letters] for row in alike], np.float32)
        twins = [[alphabet.twins.get(digit) == s for digit in digits] for s in letters]
        self._twins = np.array(twins, np.float32)
        shares = dict.fromkeys(alphabet.twins, 0.0) | dict.fromkeys(
            alphabet.near_twins, NEAR_TWIN_SHARE
        )
        self._own_share = np.array([shares.get(digit, 1) for digit in digits], np.float32)
        like_digits = "".join([*alphabet.twins.values(), *alphabet.near_twins.values()])
        self._like_digits = alphabet.among(like_digits)[: len(letters), None]

    @classmethod
    def of(cls, pack: Pack, digits_only: bool = False) -> Self:
        network = Network(pack.read(MODEL))
        alphabet = Alphabet.of(pack.parameters)
        return cls(alphabet, lambda rows: np.array([network(row)[0] for row in rows]), digits_only)

    def read(self, hands: Floats) -> tuple[Floats, Floats]:
        """For N hands, each symbol's chance (N, symbols) and the chance (N,) of none at all."""
        # Averaging both hands' view makes left and right read exactly alike.
        both = self._score(features(np.concatenate([hands, hands * MIRROR]), self._alphabet))
        scores: Floats = both.reshape(2, len(hands), -1).mean(axis=0)
        count, cooled = len(self._suggests), scores / np.float32(self._alphabet.temperature)
        letters = normalised(softmax(cooled[:, :count]) @ self._suggests)
        digits = softmax(scores[:, count:IS_DIGIT])
        return self._joined(letters, digits, sigmoid(scores[:, IS_DIGIT, None])), sigmoid(
            scores[:, NO_LETTER]
        )

    def _joined(self, letters: Floats, digits: Floats, is_digit: Floats) -> Floats:
        """Evidence from which letter, which digit, and (N, 1) whether it is a digit alone."""
        if self._digits_only:
            # Letters keep what fits no digit, so that such a hand is doubtful.
            fits = is_digit + (1 - is_digit) * (letters @ self._like_digits)
            letters, digits = letters * (1 - fits).clip(0), digits * fits
        else:
            digits = digits * is_digit * self._own_share
            letters = letters * (1 - digits.sum(axis=1, keepdims=True)).clip(0)
            digits += DIGIT_PRIOR * letters @ self._twins
        return normalised(np.concatenate([letters, digits], axis=1) + np.float32(LEAST_CHANCE))

    def ideal(self, symbol: str) -> Floats:
        """The evidence of a perfect example."""
        letter, digit, only_digit = self._alphabet.roles(symbol)
        letters = np.arange(len(self._alphabet.letters)) == letter
        digits = np.arange(len(self._alphabet.digits)) == digit
        parts = (np.array([part], np.float32) for part in (letters, digits, [only_digit]))
        ideal: Floats = self._joined(*parts)[0]
        return ideal
