"""What a pack says about its alphabet."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from handsay.landmarks import Floats


@dataclass(frozen=True)
class Stroke:
    """A letter that a fingertip draws."""

    letter: str
    drawn_with: str
    """The symbols that the hand looks like while it draws."""
    fingertip: int


@dataclass(frozen=True)
class Alphabet:
    letters: str
    digits: str
    shapes: Mapping[str, Mapping[str, float]]
    """The classifier's outputs in order, each with how strongly it suggests which symbols."""
    twins: Mapping[str, str]
    """Digits that share a letter's shape."""
    strokes: tuple[Stroke, ...]
    moving: str
    """Letters that move but are read by shape alone, so their movement does not double them."""
    number_cues: tuple[str, ...]
    """Words that a number tends to follow."""
    uses_depth: bool
    temperature: float
    """Divides the classifier's scores, so that they are honest about people it has not seen."""
    sure_above: float
    clear_above: float
    """A letter this certain is never changed to make a likelier word."""

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> Self:
        strokes = tuple(Stroke(**stroke) for stroke in parameters["strokes"])
        cues = tuple(parameters["number_cues"])
        return cls(**{**parameters, "strokes": strokes, "number_cues": cues})

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        return (*self.letters, *self.digits)

    def among(self, symbols: str) -> NDArray[np.bool_]:
        """Which of the alphabet's symbols are in `symbols`."""
        return np.array([symbol in symbols for symbol in self.symbols])

    def suggested(self, weights: Mapping[str, float]) -> Floats:
        """Weights over the symbols, with each digit as likely as its twin."""
        shared = [self.twins.get(symbol, symbol) for symbol in self.symbols]
        return np.array([weights.get(symbol, 0) for symbol in shared], np.float32)
