"""What a pack says about its alphabet."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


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
    look_alikes: Mapping[str, Mapping[str, float]]
    """How strongly a letter's still shape suggests other letters, and itself if less than 1."""
    twins: Mapping[str, str]
    """Digits that share a letter's shape."""
    near_twins: Mapping[str, str]
    """Digits whose shape some people use for a letter."""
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

    def roles(self, symbol: str) -> tuple[int, int, bool]:
        """Its shape's index as a letter and as a digit (or -1), and whether it is a digit alone."""
        shown = self.with_twin(symbol)
        only_digit = symbol in self.digits and symbol not in self.twins
        return self.letters.find(shown[-1]), self.digits.find(shown[0]), only_digit

    def with_twin(self, symbol: str) -> str:
        """The symbol, and any other that its shape can mean."""
        pairs = [*self.twins.items(), *self.near_twins.items()]
        return next(
            (digit + letter for digit, letter in pairs if symbol in (digit, letter)), symbol
        )
