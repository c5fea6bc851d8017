"""An alphabet's TOML file, and the stills that it names."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from handsay.errors import InputError
from handsay.landmarks import Floats
from handsay.reading.spelling.alphabet import Alphabet, Stroke
from handsay_training.alphabets.anatomy import as_right_hands, flexed, rotations, turned_like
from handsay_training.corpus import load_clips

FOLDER = Path(__file__).parent
FINGERS = ("thumb", "index", "middle", "ring", "little")
SURE_ABOVE = 0.7
CLEAR_ABOVE = 0.9


@dataclass(frozen=True)
class DrawnLetter(Stroke):
    starts_as: str
    """Symbols whose stills can draw it."""
    path: list[list[float]]
    twists: bool
    """The forearm turns as it is drawn."""


@dataclass(frozen=True)
class Variant:
    bends: Mapping[str, Sequence[float]] = field(default_factory=dict)
    turn: Sequence[float] = (0, 0, 0)
    fingers_of: str = ""
    """Another letter that is the same hand, pointing another way."""

    def of(self, hands: Floats, rng: np.random.Generator) -> Floats:
        bends = np.array([self.bends.get(finger, (0, 0, 0)) for finger in FINGERS])
        bent = flexed(hands, bends * rng.random((len(hands), 1, 1)), np.zeros((len(hands), 5)))
        return bent @ rotations(rng.uniform(-1, 1, (len(hands), 3)) * self.turn)


@dataclass(frozen=True)
class Stills:
    hands: Floats
    """(N, 21, 3): right hands, wrist at the origin, in palm lengths."""
    labels: NDArray[np.str_]
    signers: NDArray[np.str_]
    sources: NDArray[np.str_]

    def __add__(self, other: "Stills") -> "Stills":
        return Stills(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )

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
    variety: float = 1.0
    """How much the stills are distorted in training. Fewer signers need more."""
    effort: float = 1.0
    """Scales the length of training. Few signers need less."""
    digits: str = ""
    moving: str = ""
    twins: Mapping[str, str] = field(default_factory=dict)
    near_twins: Mapping[str, str] = field(default_factory=dict)
    photos: list[str] = field(default_factory=list)
    look_alikes: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    strokes: list[DrawnLetter] = field(default_factory=list)
    number_cues: list[str] = field(default_factory=list)
    written_as: Mapping[str, str] = field(default_factory=dict)
    variants: Mapping[str, Variant] = field(default_factory=dict)

    def alphabet(self, temperature: float = 1.0) -> Alphabet:
        return Alphabet(
            self.letters,
            self.digits,
            self.look_alikes,
            self.twins,
            self.near_twins,
            tuple(Stroke(s.letter, s.drawn_with, s.fingertip) for s in self.strokes),
            self.moving,
            tuple(self.number_cues),
            self.uses_depth,
            temperature,
            SURE_ABOVE,
            CLEAR_ABOVE,
        )

    @property
    def still_letters(self) -> list[str]:
        return [s for s in self.letters if all(s != stroke.letter for stroke in self.strokes)]

    def training_stills(self) -> Stills:
        return load_stills(*self.stills)

    def with_variants(self, stills: Stills, rng: np.random.Generator) -> Stills:
        for letter, variant in self.variants.items():
            plain = stills[stills.labels == letter]
            if variant.fingers_of:
                other = stills[stills.labels == variant.fingers_of]
                hands = turned_like(other.hands, rng.choice(plain.hands, len(other.hands)))
                stills += replace(
                    other,
                    hands=hands,
                    labels=np.full(len(hands), letter),
                    signers=np.char.add(other.signers, "*"),
                )
            stills += replace(
                plain, hands=variant.of(plain.hands, rng), signers=np.char.add(plain.signers, "+")
            )
        return stills


def languages() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def load_recipe(language: str) -> Recipe:
    if language not in languages():
        raise InputError(f"No alphabet is called {language}. Choose from {', '.join(languages())}.")
    fields = tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8"))
    strokes = [DrawnLetter(**stroke) for stroke in fields.pop("strokes", [])]
    variants = {name: Variant(**way) for name, way in fields.pop("variants", {}).items()}
    return Recipe(language, strokes=strokes, variants=variants, **fields)
