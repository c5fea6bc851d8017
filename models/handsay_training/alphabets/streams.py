"""Synthesises fingerspelling from stills: a moving hand, by the shoulder, under a face."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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
WRIST_PLACE = np.array([-0.2, 0.2, 0], np.float32)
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
    settling: float = 0.0
    """How much the hand adjusts itself in a hold."""
    jitter: float = 0.0
    """Tracking noise that shifts, turns and bends the whole hand at once."""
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
            noise=rng.uniform(0.001, 0.028) if rng.random() < 0.7 else rng.uniform(0.001, 0.008),
            rate=rng.choice([30, 30, 30, 25, 20, 15, 15] + ([10, 10, 7] if pace < 3 else [])),
            unevenness=sometimes(0.8, 0, 0.6),
            eased=rng.choice([0, 1, 1, rng.random()]),
            jointed=rng.random() < 0.6,
            doubling=rng.uniform(0.2, 0.9),
            shift=rng.uniform(0, 0.6) if cuts else sometimes(0.6, 0, 0.2),
            drift=sometimes(0.7, 0, 0.08),
            settling=0 if cuts else sometimes(0.5, 0, 0.07),
            jitter=sometimes(0.35, 0, 0.05),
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
    drawn_at: float | None = None
    """When its stroke was finished."""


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
        self._moments = {}
        """Stills taken part of the way through a stroke."""
        for stroke in strokes:
            starts = [self._stills[symbol] for symbol in stroke.starts_as if symbol in self._stills]
            if stroke.letter in self._stills:
                self._moments[stroke.letter] = self._stills.pop(stroke.letter)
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
                moments = self._moments.get(symbol)
                score.draw(
                    self._strokes[symbol][0], None if moments is None else rng.choice(moments)
                )
            else:
                score.stay(score.seconds(1 - style.between) + (0.9 if symbol == " " else 0))
            if symbol != " ":
                drawn_at = score.drawn_at if symbol in self._strokes else None
                score.spans.append(Span(symbol, start, score.time, drawn_at))
        if style.raised:
            score.lower(limp[-2])
        return Stream(_filmed(score, style, rng), score.spans)

    def gesture(self, style: Style, rng: np.random.Generator) -> Recording:
        """A hand that waves, points or fidgets for a few seconds without ever spelling."""
        score, place = _Score(replace(style, blur_seconds=rng.uniform(0.03, 0.1)), rng), np.zeros(3)
        hand = anatomy.relaxed(self._open[None], rng)[0]
        drawing = [symbol for stroke, _ in self._strokes.values() for symbol in stroke.letter * 10]
        if rng.random() < 0.7:
            hand = self._still(rng.choice(self.symbols + drawing), rng)
        reach, beat = rng.uniform(0.4, 1.2), rng.uniform(0.12, 0.35)
        for step in range(rng.integers(4, 14)):
            angle = rng.uniform(0, 2 * np.pi)
            place = 0.8 * place + reach * np.array([np.cos(angle), np.sin(angle), 0])
            turned = hand @ anatomy.rotations(rng.normal(0, 0.25, 3))
            score.move(turned, place, beat * rng.uniform(0.6, 1.4) * (step > 0), eased=False)
        return _filmed(score, score.style, rng)

    def _still(self, symbol: str, rng: np.random.Generator) -> Floats:
        stills = self._strokes[symbol][1] if symbol in self._strokes else self._stills[symbol]
        still: Floats = stills[rng.integers(len(stills))]
        return still


class _Score:
    """Key poses in time."""

    def __init__(self, style: Style, rng: np.random.Generator) -> None:
        self.style, self._rng = style, rng
        self.time = self.drawn_at = 0.0
        self.times: list[float] = []
        self.hands: list[Floats] = []
        self.places: list[Array] = []
        self.easings: list[float] = []
        self.spans: list[Span] = []

    def seconds(self, letters: float) -> float:
        return letters / self.style.pace * float(np.exp(self._rng.normal(0, self.style.unevenness)))

    def move(self, hand: Floats, place: Array, seconds: float, eased: bool = True) -> None:
        self.time += seconds + 1e-6
        self.times.append(self.time)
        self.hands.append(hand)
        self.places.append(place)
        self.easings.append(self.style.eased * eased)

    def stay(self, seconds: float) -> None:
        """A hold, in which the hand may adjust itself a few times."""
        rng, amount = self._rng, self.style.settling
        steps = 1 + min(int(seconds / 0.2), 8) * (amount > 0)
        for share in rng.dirichlet(np.ones(steps)):
            hand, place = self.hands[-1], self.places[-1]
            if amount and rng.random() < 0.5 and seconds * share > 0.08:
                bends = rng.normal(0, amount, (1, 5, 3)) + rng.normal(0, amount)
                hand = anatomy.flexed(hand[None], bends, np.zeros((1, 5)))[0]
                hand = hand @ anatomy.rotations(rng.normal(0, amount, 3))
                place = place + rng.normal(0, amount / 2, 3)
            self.move(hand, place, seconds * share)

    def lower(self, limp: Floats) -> None:
        """Down and away along a curve, often with the last letter still on the fingers."""
        rng, seconds = self._rng, self._rng.uniform(0.3, 0.8)
        for share in (0.08, 0.35, 1):
            hand = self.hands[-1] @ anatomy.rotations(rng.normal([0.35, 0, 0.15], 0.35))
            hand = limp if rng.random() < 0.2 else anatomy.varied(hand[None], rng, share + 0.3)[0]
            place = self.places[-1] + share * (
                LOWERED + rng.normal(0, [1.5, 0.3, 0]) - self.places[-1]
            )
            self.move(hand, place, seconds / 3, eased=False)

    def repeat(self, hand: Floats, limp: Floats) -> Array:
        """The same letter again, after a slide, a bounce or a brief release."""
        rng, before, place = self._rng, self.hands[-1], self.places[-1]
        seconds, reach, way = self.seconds(self.style.between), self.style.doubling, rng.random()
        loose = anatomy.blend(before, anatomy.turned_like(limp, before), np.array(reach / 1.5))
        if way < 0.45 or self.style.between < 0.05:
            place = place + reach * np.array([rng.choice([-1, -1, 1]), rng.normal(0, 0.15), 0])
        elif way < 0.85 or anatomy.lengths(loose - before).max() < 0.45:
            bounce = reach * np.array([rng.normal(0, 0.3), rng.choice([-1, 1]), 0])
            self.move((before + hand) / 2, place + 0.8 * bounce, seconds := seconds / 2)
        else:
            self.move(loose, place, seconds := seconds / 2)
        self.move(hand, place, seconds)
        return place

    def draw(self, stroke: DrawnLetter, moment: Floats | None) -> None:
        """The fingertip's path, made by the arm, by the wrist or by both."""
        rng, hand, place = self._rng, self.hands[-1], self.places[-1]
        self.stay(self.seconds(rng.uniform(0, 0.5)))
        path = np.array(stroke.path) * rng.uniform(0.5, 1.7) * rng.uniform(0.75, 1.3, 2)
        path = np.pad(path + rng.normal(0, 0.04, path.shape), ((0, 0), (0, 1)))
        path = (path - path[0]) @ anatomy.rotations(np.array([0, 0, rng.normal(0, 0.15)]))
        path[:, 0] *= rng.choice([1, 1, 1, -1])
        by_wrist = rng.uniform(0.2, 1) * (rng.random() < 0.65)
        seconds = self.seconds(rng.uniform(0.6, 2.0))
        seconds = np.clip(seconds, 0.15 if stroke.twists else 0.25, 1.7)
        by_arm = 1 - by_wrist * rng.random()
        twist, dip, roll = rng.uniform([1.5, 0.3, 0.2], [3.3, 2.2, 1.6]) * by_wrist**0.5
        passes = moment is not None and stroke.twists and rng.random() < 0.3
        for step in range(1, len(path)):
            done = step / (len(path) - 1)
            if passes and moment is not None:
                turned = anatomy.blend(hand, moment, np.array(min(1.3 * done, 1)))
            elif stroke.twists:
                arc = np.sin(np.pi * done)
                turned = hand @ anatomy.rotations(np.array([0, -twist * done, 0]))
                turned = turned @ anatomy.rotations(
                    np.array([dip * arc, 0, roll * (done + arc * dip / 3)])
                )
                # A finger that points at the camera is tracked badly.
                turned = anatomy.varied(turned[None], rng, by_wrist * arc * dip / 2)[0]
            else:
                turned = hand @ anatomy.rotations(path[step, [1, 0, 0]] * [0.5, 0, 0.4] * by_wrist)
            moved = place + path[step] * by_arm
            self.move(turned, moved, seconds / (len(path) - 1), eased=not stroke.twists)
        self.drawn_at = self.time
        self.stay(self.seconds(rng.uniform(0, 1.2)) * (rng.random() < 0.6))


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
    # A tracker's errors come in bursts, and stay until it next changes its mind.
    guess = np.cumsum(rng.random(len(time)) < rng.uniform(0.1, 1))
    errors = (style.jitter * rng.standard_t(4, (len(time) + 1, 7, 3)))[guess]
    bends = style.drift * _wander(time, 0.6, rng, 5, 3) / 2 + errors[:, :5]
    hands = anatomy.flexed(hands, bends, np.zeros((len(time), 5)))
    hands = hands @ anatomy.rotations(style.drift * _wander(time, 0.4, rng, 3) + errors[:, 5])
    place = places[key - 1] + share[:, 0] * (places[key] - places[key - 1])
    place += style.drift * _wander(time, 0.35, rng, 3) + style.tremor * _wander(time, 5, rng, 3)
    place += errors[:, 6] / 2
    hands = _smoothed(hands + place[:, None] * [1, 1, 0], style.blur_seconds * style.rate)
    hands = hands + rng.normal(0, style.noise, hands.shape)
    wrong = rng.random(len(time)) < style.glitches
    hands[wrong] += np.repeat(rng.normal(0, 0.08, (wrong.sum(), 6, 3)), 4, axis=1)[:, 3:]
    hands[rng.random(len(time)) < style.glitches] = np.nan
    hands = (hands * PALM + WRIST_PLACE) * (MIRROR if style.left else 1)
    both = absent(len(time), 2, 21, 3)
    both[:, 0] = hands + HEAD * [1, 1, 0]
    return Recording(time, both, np.tile(HEAD, (len(time), 1)), absent(len(time), 6, 2))
