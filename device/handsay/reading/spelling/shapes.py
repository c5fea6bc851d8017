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
DIGIT_PRIOR = 0.1
"""How often a digit is meant, against a letter. Higher reads more of a learner's Ds as 1."""
FORCED_LETTER_PRIOR = 0.002
"""Letters keep this weight when digits are forced, so that a hand like no digit is doubtful."""
LEAST_CHANCE = 1e-4
FLAT = np.array([1, 1, 0], np.float32)


def features(hands: Floats, alphabet: Alphabet) -> Floats:
    return shape_features(hands if alphabet.uses_depth else hands * FLAT)


def symbol_prior(alphabet: Alphabet, digits_only: bool) -> Floats:
    letter = FORCED_LETTER_PRIOR if digits_only else 1
    return np.where(alphabet.among(alphabet.digits), DIGIT_PRIOR, letter).astype(np.float32)


def normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def softmax(scores: Floats) -> Floats:
    return normalised(np.exp(scores - scores.max(axis=-1, keepdims=True)))


class ShapeReader:
    def __init__(self, alphabet: Alphabet, score: Callable[[Floats], Floats]) -> None:
        """`score` maps rows of features to a score for each shape, then one for "no letter"."""
        self._alphabet = alphabet
        self._score = score
        suggests = np.array([alphabet.suggested(shape) for shape in alphabet.shapes.values()])
        self._suggests = suggests * symbol_prior(alphabet, digits_only=False)

    @classmethod
    def of(cls, pack: Pack) -> Self:
        network = Network(pack.read(MODEL))
        return cls(
            Alphabet.of(pack.parameters), lambda rows: np.array([network(row)[0] for row in rows])
        )

    def read(self, hands: Floats) -> tuple[Floats, Floats]:
        """For N hands, each symbol's chance (N, symbols) and the chance (N,) of none at all."""
        # Averaging both hands' view makes left and right read exactly alike.
        both = self._score(features(np.concatenate([hands, hands * MIRROR]), self._alphabet))
        scores = (both[: len(hands)] + both[len(hands) :]) / 2
        shapes = softmax(scores[:, :-1] / np.float32(self._alphabet.temperature))
        evidence = normalised((shapes + np.float32(LEAST_CHANCE)) @ self._suggests)
        return evidence, (1 + np.tanh(scores[:, -1] / 2)) / 2
