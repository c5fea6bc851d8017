"""Synthesises fingerspelling from stills: a moving hand, by the shoulder, under a face."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from handsay.landmarks import Floats, absent
from handsay.reading.handshape import MIRROR
from handsay.recordings.recording import Recording
from handsay_training.alphabets import anatomy
from handsay_training.alphabets.anatomy import Array
from handsay_training.alphabets.recipe import DrawnLetter, Stills

HEAD = np.array([0.67, 0.25, 0.2], np.float32)
"""Picture heights."""
PALM = 0.11
WRIST_PLACE = np.array([-0.2, 0.26, 0], np.float32)
"""From the face, for a right hand."""
LOWERED = np.array([-0.3, 5.0, 0])
"""Palm lengths from where the hand spells to where it rests."""


@dataclass(frozen=True)
class Style:
    """How one person spells and how they are tracked. Distances are in palm lengths."""

    pace: float = 2.0
    """Letters a second."""
    between: float = 0.4
    """The share of the time that is spent between letters."""
    noise: float = 0.02
    rate: float = 30.0
    """Frames a second."""
    unevenness: float = 0.15
    """The spread of each duration, as a share of it."""
    eased: float = 1.0
    """0 moves at a constant speed; 1 starts and stops gently."""
    jointed: bool = True
    """Fingers swing about their joints. Otherwise each point moves in a straight line."""
    doubling: float = 0.45
    """How far a double letter slides or bounces."""
    shift: float = 0.05
    """How far the hand moves from one letter to the next."""
    drift: float = 0.02
    """How far the hand wanders, even in a hold."""
    tremor: float = 0.0
    blur_seconds: float = 0.0
    """Fluent letters run into each other, and are never quite reached."""
    glitches: float = 0.0
    """The share of frames that are tracked badly or not at all."""
    raised: bool = True
    """The hand comes up before a word and goes down after it. Otherwise it appears and vanishes."""
    left: bool = False

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        """Anyone, from a learner to a fluent speller, on any camera."""

        def sometimes(chance: float, low: float, high: float) -> float:
            return rng.uniform(low, high) * (rng.random() < chance)

        pace = rng.uniform(1.5, 5.5) if rng.random() < 0.75 else rng.uniform(0.35, 1.5)
        cuts = pace < 2.5 and rng.random() < 0.12
        return cls(
            pace=pace,
            between=0.001
            if cuts
            else rng.uniform(0.3, 0.5)
            if rng.random() < 0.55
            else rng.uniform(0.15, 0.8 if pace > 1.5 else 0.45),
            noise=rng.uniform(0.002, 0.028),
            rate=rng.choice([30, 30, 30, 25, 20, 15, 15] + ([10, 10, 7] if pace < 3 else [])),
            unevenness=sometimes(0.8, 0, 0.35),
            eased=rng.choice([0, 1, 1, rng.random()]),
            jointed=rng.random() < 0.6,
            doubling=rng.uniform(0.2, 0.9),
            shift=rng.uniform(0, 0.6) if cuts else sometimes(0.6, 0, 0.2),
            drift=sometimes(0.7, 0, 0.08),
            tremor=sometimes(0.15, 0, 0.04),
            blur_seconds=0 if cuts else sometimes(0.4, 0.05, 0.2) / max(pace, 2),
            glitches=sometimes(0.3, 0, 0.06),
            raised=not cuts and rng.random() < 0.6,
            left=rng.random() < 0.5,
        )


@dataclass(frozen=True)
class Span:
    """When one letter was held or drawn."""

    symbol: str
    start: float
    end: float


@dataclass(frozen=True)
class Stream:
    recording: Recording
    spans: list[Span]


class Signer:
    """Spells with one person's stills, taking another still for each letter."""

    def __init__(self, stills: Stills, strokes: Sequence[DrawnLetter] = ()) -> None:
        self._stills = {
            str(label): stills.hands[stills.labels == label] for label in set(stills.labels)
        }
        self._open = anatomy.open_hand(stills.hands)
        self._strokes = {}
        for stroke in strokes:
            starts = [self._stills[symbol] for symbol in stroke.starts_as if symbol in self._stills]
            self._stills.pop(stroke.letter, None)
            if starts:
                self._strokes[stroke.letter] = stroke, np.concatenate(starts)
        self.symbols = sorted([*self._stills, *self._strokes])

    def can_spell(self, word: str) -> bool:
        return set(word) <= set(self.symbols)

    def spell(self, word: str, style: Style, rng: np.random.Generator) -> Recording:
        return self.stream(word, style, rng).recording

    def stream(self, text: str, style: Style, rng: np.random.Generator) -> Stream:
        """`text` with each letter's time. At a space the hand relaxes, but stays up."""
        score = _Score(style, rng)
        limp = anatomy.relaxed(np.repeat(self._open[None], len(text) + 2, axis=0), rng)
        if style.raised:
            score.move(limp[-1], LOWERED, 0)
        place = np.zeros(3)
        for index, symbol in enumerate(text):
            hand = limp[index] if symbol == " " else self._still(symbol, rng)
            if index == 0:
                score.move(hand, place, rng.uniform(0.3, 0.7) if style.raised else 0)
            elif symbol == text[index - 1] and symbol not in self._strokes:
                place = score.repeat(hand, limp[index])
            else:
                place = 0.7 * place + rng.normal(0, style.shift, 3) * [1, 1, 0]
                score.move(hand, place, score.seconds(style.between))
            start = score.time
            if symbol in self._strokes:
                score.draw(self._strokes[symbol][0])
            else:
                score.stay(score.seconds(1 - style.between) + (0.9 if symbol == " " else 0))
            if symbol != " ":
                score.spans.append(Span(symbol, start, score.time))
        if style.raised:
            last = score.hands[-1] if rng.random() < 0.4 else limp[-2]
            score.move(last, LOWERED + rng.normal(0, 0.7, 3) * [1, 0, 0], rng.uniform(0.3, 0.7))
        return Stream(_filmed(score, style, rng), score.spans)

    def _still(self, symbol: str, rng: np.random.Generator) -> Floats:
        stills = self._strokes[symbol][1] if symbol in self._strokes else self._stills[symbol]
        still: Floats = stills[rng.integers(len(stills))]
        return still


class _Score:
    """Key poses in time."""

    def __init__(self, style: Style, rng: np.random.Generator) -> None:
        self._style, self._rng = style, rng
        self.time = 0.0
        self.times: list[float] = []
        self.hands: list[Floats] = []
        self.places: list[Array] = []
        self.easings: list[float] = []
        self.spans: list[Span] = []

    def seconds(self, letters: float) -> float:
        return (
            letters / self._style.pace * float(np.exp(self._rng.normal(0, self._style.unevenness)))
        )

    def move(self, hand: Floats, place: Array, seconds: float, eased: bool = True) -> None:
        self.time += seconds + 1e-6
        self.times.append(self.time)
        self.hands.append(hand)
        self.places.append(place)
        self.easings.append(self._style.eased * eased)

    def stay(self, seconds: float) -> None:
        self.move(self.hands[-1], self.places[-1], seconds)

    def repeat(self, hand: Floats, limp: Floats) -> Array:
        """The same letter again, after a slide, a bounce or a brief release."""
        rng, before, place = self._rng, self.hands[-1], self.places[-1]
        seconds, reach, way = self.seconds(self._style.between), self._style.doubling, rng.random()
        if way < 0.45 or self._style.between < 0.05:
            place = place + reach * np.array([rng.choice([-1, -1, 1]), rng.normal(0, 0.15), 0])
        elif way < 0.85:
            bounce = reach * np.array([rng.normal(0, 0.3), rng.choice([-1, 1]), 0])
            self.move((before + hand) / 2, place + 0.8 * bounce, seconds := seconds / 2)
        else:
            loose = anatomy.blend(before, anatomy.turned_like(limp, before), np.array(reach / 1.5))
            self.move(loose, place, seconds := seconds / 2)
        self.move(hand, place, seconds)
        return place

    def draw(self, stroke: DrawnLetter) -> None:
        """The fingertip's path, made by the arm, by the wrist or by both."""
        rng, hand, place = self._rng, self.hands[-1], self.places[-1]
        self.stay(self.seconds(rng.uniform(0, 0.5)))
        path = np.array(stroke.path) * rng.uniform(0.5, 1.7) * rng.uniform(0.75, 1.3, 2)
        path = np.pad(path + rng.normal(0, 0.04, path.shape), ((0, 0), (0, 1)))
        path = (path - path[0]) @ anatomy.rotations(np.array([0, 0, rng.normal(0, 0.15)]))
        path[:, 0] *= rng.choice([1, 1, 1, -1])
        by_wrist = rng.uniform(0.3, 1) * (rng.random() < 0.55)
        seconds = max(self.seconds(rng.uniform(0.6, 2.0)), 0.1 * (1 + len(path) % 7))
        seconds = min(max(seconds, 0.2), 1.7)
        end = np.array([rng.uniform(-0.3, 0.6), rng.uniform(0.8, 2.6), rng.uniform(0.2, 1.4)])
        for step in range(1, len(path)):
            done = step / (len(path) - 1)
            if stroke.twists:
                twist = anatomy.rotations(np.array([0, -end[1], 0]) * by_wrist * done)
                dip = np.array([0.9 * np.sin(np.pi * done) + end[0] * done, 0, end[2] * done])
                turned = hand @ twist @ anatomy.rotations(dip * by_wrist)
            else:
                turned = hand @ anatomy.rotations(path[step, [1, 0, 0]] * [0.5, 0, 0.4] * by_wrist)
            moved = place + path[step] * (1 - by_wrist)
            self.move(turned, moved, seconds / (len(path) - 1), eased=not stroke.twists)
        self.stay(0.001)


def _smoothed(values: Array, frames: float) -> Array:
    """Blurred along the first axis."""
    if frames < 0.3:
        return values
    steps = np.arange(len(values))
    weights = np.exp(-0.5 * ((steps[:, None] - steps) / frames) ** 2)
    blurred: Array = np.tensordot(weights / weights.sum(axis=1, keepdims=True), values, 1)
    return blurred


def _wander(
    time: NDArray[np.float64], hertz: float, rng: np.random.Generator, *shape: int
) -> Array:
    """Smooth noise with a spread of about one."""
    speeds = 2 * np.pi * hertz * rng.uniform(0.5, 1.5, (3, *shape))
    waves = np.sin(np.multiply.outer(time, speeds) + rng.uniform(0, 2 * np.pi, (3, *shape)))
    noise: Array = waves.sum(axis=1) * 0.8
    return noise


def _filmed(score: _Score, style: Style, rng: np.random.Generator) -> Recording:
    times, keys, places = np.array(score.times), np.array(score.hands), np.array(score.places)
    time = np.arange(0, max(score.time, 1.5 / style.rate), 1 / style.rate)
    key = np.clip(np.searchsorted(times, time), 1, len(times) - 1)
    share = np.clip((time - times[key - 1]) / (times[key] - times[key - 1]), 0, 1)
    share += np.array(score.easings)[key] * (share**2 * (3 - 2 * share) - share)
    share = share[:, None, None]
    if style.jointed:
        hands: Array = anatomy.blend(keys[key - 1], keys[key], share)
    else:
        hands = keys[key - 1] + share * (keys[key] - keys[key - 1])
    bends = style.drift * _wander(time, 0.6, rng, 5, 3) / 2
    hands = anatomy.flexed(hands, bends, np.zeros((len(time), 5)))
    hands = hands @ anatomy.rotations(style.drift * _wander(time, 0.4, rng, 3))
    place = places[key - 1] + share[:, 0] * (places[key] - places[key - 1])
    place += style.drift * _wander(time, 0.35, rng, 3) + style.tremor * _wander(time, 5, rng, 3)
    hands = _smoothed(hands + place[:, None] * [1, 1, 0], style.blur_seconds * style.rate)
    hands = hands + rng.normal(0, style.noise, hands.shape)
    wrong = rng.random(len(time)) < style.glitches
    hands[wrong] += np.repeat(rng.normal(0, 0.08, (wrong.sum(), 6, 3)), 4, axis=1)[:, 3:]
    hands[rng.random(len(time)) < style.glitches] = np.nan
    hands = (hands * PALM + WRIST_PLACE) * (MIRROR if style.left else 1)
    both = absent(len(time), 2, 21, 3)
    both[:, 0] = hands + HEAD * [1, 1, 0]
    return Recording(time, both, np.tile(HEAD, (len(time), 1)), absent(len(time), 6, 2))
