"""An alphabet's TOML file, and the stills that it names."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from handsay.errors import InputError
from handsay.landmarks import Floats
from handsay.reading.spelling.alphabet import Alphabet, Stroke
from handsay_training.alphabets.anatomy import as_right_hands
from handsay_training.corpus import load_clips

FOLDER = Path(__file__).parent
SURE_ABOVE = 0.7
CLEAR_ABOVE = 0.95


@dataclass(frozen=True)
class DrawnLetter(Stroke):
    starts_as: str
    """Symbols whose stills can draw it."""
    path: list[list[float]]
    twists: bool
    """The forearm turns as it is drawn."""


@dataclass(frozen=True)
class Stills:
    hands: Floats
    """(N, 21, 3): right hands, wrist at the origin, in palm lengths."""
    labels: NDArray[np.str_]
    signers: NDArray[np.str_]
    sources: NDArray[np.str_]

    def __getitem__(self, chosen: NDArray[np.bool_]) -> "Stills":
        return Stills(*(column[chosen] for column in vars(self).values()))


def load_stills(*patterns: str) -> Stills:
    clips = [clip for pattern in patterns for clip in load_clips(pattern)]
    slots = np.array([clip.recording.hands[0] for clip in clips])
    hands = np.where(np.isfinite(slots[:, :1]), slots[:, :1], slots[:, 1:])[:, 0]
    names = np.array([(clip.label, clip.signer, clip.source) for clip in clips])
    return Stills(as_right_hands(hands), *names.T)


@dataclass(frozen=True)
class Recipe:
    language: str
    title: str
    letters: str
    uses_depth: bool
    stills: list[str]
    dev_stills: str
    words: Mapping[str, float]
    credits: list[str]
    limits: list[str]
    digits: str = ""
    moving: str = ""
    twins: Mapping[str, str] = field(default_factory=dict)
    look_alikes: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    strokes: list[DrawnLetter] = field(default_factory=list)
    number_cues: list[str] = field(default_factory=list)
    written_as: Mapping[str, str] = field(default_factory=dict)
    borrowed: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def alphabet(self, temperature: float = 1.0) -> Alphabet:
        shapes = [symbol for symbol in self.letters + self.digits if symbol not in self.twins]
        return Alphabet(
            self.letters,
            self.digits,
            {shape: {shape: 1, **self.look_alikes.get(shape, {})} for shape in shapes},
            self.twins,
            tuple(Stroke(s.letter, s.drawn_with, s.fingertip) for s in self.strokes),
            self.moving,
            tuple(self.number_cues),
            self.uses_depth,
            temperature,
            SURE_ABOVE,
            CLEAR_ABOVE,
        )

    def training_stills(self) -> Stills:
        parts = [load_stills(*self.stills)]
        for pattern, renamed in self.borrowed.items():
            other = load_stills(pattern)
            other = other[np.isin(other.labels, list(renamed))]
            labels = np.array([renamed[label] for label in other.labels])
            parts.append(Stills(other.hands, labels, other.signers, other.sources))
        return Stills(
            *map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True))
        )


def languages() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def load_recipe(language: str) -> Recipe:
    if language not in languages():
        raise InputError(f"No alphabet is called {language}. Choose from {', '.join(languages())}.")
    fields = tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8"))
    strokes = [DrawnLetter(**stroke) for stroke in fields.pop("strokes", [])]
    return Recipe(language, strokes=strokes, **fields)
