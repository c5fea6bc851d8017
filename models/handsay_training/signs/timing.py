"""Variations on a take over time: how it is cut, repeated, sampled and lost from view."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from handsay.landmarks import Floats, palm_centre
from handsay.reading.handshape import MIRROR
from handsay.reading.motion import LOWERED_FACES, drop
from handsay.reading.signs.features import between_rows, moments, progress
from handsay.reading.signs.strip import RATE, Strip, present, shown, trimmed
from handsay.reading.signs.strokes import SHORTEST_ROWS
from handsay_training.signs.fluency import hurried, loosely_cut, run_together
from handsay_training.signs.geometry import varied_features
from handsay_training.signs.takes import Take, joined, passage


class Timing:
    """`neighbours` supply the signs before and after, and idle second hands. `learners` is the
    share of examples that are varied as a learner at a desk would vary them."""

    def __init__(
        self, neighbours: Sequence[Take], rng: np.random.Generator, learners: float = 0.0
    ) -> None:
        self._neighbours = neighbours
        self._learners = learners
        self._rng = rng

    def chance(self, probability: float) -> bool:
        return self._rng.random() < probability

    def neighbour(self) -> Take:
        return self._neighbours[int(self._rng.integers(len(self._neighbours)))]

    def cut(self, take: Take, clipped: float = 0.15) -> Strip:
        """The sign with some of what comes before and after; `clipped` of them lose an end."""
        rng, stroke = self._rng, take.stroke
        if self.chance(0.15):
            stroke = self._repeated(stroke)
        elif self.chance(self._learners / 2):  # Over and over, and cut anywhere.
            again = self._repeated(stroke)
            rows = rng.integers(len(stroke), len(again) + 1)
            window = again[rng.integers(len(again) - rows + 1) :][:rows]
            stroke = window if present(window).any() else stroke
        before, after = take.strip[: take.first], take.strip[take.last :]
        if self.chance(0.3):
            before = passage(self.neighbour().stroke[-1], stroke[0], rng)
        if self.chance(0.2):
            after = passage(stroke[-1], self.neighbour().stroke[0], rng)
        before = before[round(len(before) * (1 - self._share())) :]
        after = after[: round(len(after) * self._share())]
        if self.chance(clipped):
            before, stroke = before[:0], stroke[int(len(stroke) * rng.uniform(0, 0.25)) :]
        if self.chance(clipped * 1.5):
            after, stroke = after[:0], stroke[: 1 + int(len(stroke) * rng.uniform(0.7, 1))]
        strip = np.concatenate([before, stroke, after])
        return strip if present(strip).any() else take.strip

    def glimpse(self) -> Strip:
        """A moment of some other sign."""
        stroke = self.neighbour().stroke
        return stroke[[self._rng.choice(np.flatnonzero(shown(stroke)))] * 3]

    def quick(self, take: Take) -> Strip:
        """The sign as it is made between two others in fluent signing."""
        core = hurried(take.stroke, self._rng, self._rng.lognormal(0, 0.25))
        strip, spans = run_together([self.glimpse(), core, self.glimpse()], self._rng)
        first, last = spans[1]
        strip = trimmed(loosely_cut(strip, first, last, self._rng))
        return strip if len(strip) > 3 else core

    def _share(self) -> float:
        return min(max(self._rng.uniform(-0.4, 1.4), 0), 1)

    def _repeated(self, stroke: Strip) -> Strip:
        """More cycles of a movement that already returns to where it was, or the sign again."""
        times = int(self._rng.integers(1, 4))
        start = int(self._rng.integers(len(stroke) // 2))
        later = np.nan_to_num(stroke[start:, :, ::4, :2])
        away = np.abs(later - later[0]).mean(axis=(1, 2, 3))
        returned = np.maximum.accumulate(away) - 3 * away
        if returned.max() < 0.03:
            return joined([stroke] * min(times + 1, 3), self._rng)
        end = start + int(returned.argmax())
        return np.concatenate([stroke[:end], *[stroke[start:end]] * times, stroke[end:]])

    def features(self, strips: Sequence[Strip]) -> Floats:
        """A training batch, with every variation in time and space."""
        filmed = [self.filmed(strip) for strip in strips]
        batch = np.stack([self.sampled(strip) for strip in filmed])
        return varied_features(
            batch, np.array(list(map(len, filmed)), np.float32), self._learners, self._rng
        )

    def filmed(self, strip: Strip) -> Strip:
        """As another camera and a less steady signer would give it."""
        rng, seen = self._rng, strip.copy()
        if self.chance(0.4):  # The bottom of the picture cuts the hands off.
            depth = drop(seen)
            highest = np.fmin.reduce(depth, axis=None)
            seen[depth > max(highest + 0.8, rng.uniform(1.7, LOWERED_FACES))] = np.nan
        if self.chance(0.25):  # The tracker loses a hand.
            start = rng.integers(len(seen))
            seen[start : start + rng.integers(2, 3 + len(seen) // 2), rng.integers(2)] = np.nan
        if self.chance(self._learners / 2):  # It sees two hands that touch as one.
            apart = np.linalg.norm(np.diff(palm_centre(seen), axis=1)[:, 0], axis=-1)
            seen[
                apart < rng.uniform(0.3, 0.8), int(np.nan_to_num(drop(seen)).sum(axis=0).argmax())
            ] = np.nan
        if shown(seen).sum() < max(SHORTEST_ROWS, len(strip) / 2):
            seen = strip.copy()
        seen = trimmed(seen)
        if self.chance(0.3):
            self._add_idle_hand(seen)
        elif self.chance(0.06):
            _change_number_of_hands(seen)
        if self.chance(0.15):
            seen += tremor(np.arange(len(seen)) / RATE, rng.uniform(0.02, 0.12), rng)
        slowest = min(max(len(seen) // 4, 2), RATE // 5)  # Down to five frames a second.
        every = int(rng.integers(2, slowest + 1))
        return at_lower_rate(seen, every, rng) if self.chance(0.3) else seen

    def _add_idle_hand(self, strip: Strip) -> None:
        """A hand that lies on the desk, or holds something, through a one-handed sign."""
        used = present(strip).mean(axis=0)
        slot = int(used.argmin())
        other = self.neighbour().strip[-self._rng.integers(2)]
        hands = other[present(other)]
        if used[slot] < 0.2 and len(hands):
            highest = 1.2 if self.chance(0.15) else 2.2
            place = [(slot * 2 - 1) * self._rng.uniform(0.1, 1.3), self._rng.uniform(highest, 3.4)]
            strip[:, slot] = hands[-1] - hands[-1, 9] + np.array([*place, 0], np.float32)

    def sampled(self, strip: Strip) -> Floats:
        """Its moments, at an uneven pace."""
        rng = self._rng
        steps = np.diff(progress(strip), prepend=0) ** rng.uniform(0.3, 1.7)
        warp = np.interp(np.linspace(0, 4, len(strip)), np.arange(5), rng.normal(0, 0.4, 5))
        return moments(strip, np.cumsum(steps * np.exp(warp)))


def tremor(times: ArrayLike, size: float, rng: np.random.Generator, hertz: float = 0) -> Floats:
    """(rows, 2, 1, 3) offsets for two shaking hands, reaching `size` each way."""
    turns = np.asarray(times)[:, None] * (hertz or rng.uniform(3.5, 7)) + rng.random(2)
    angle = rng.uniform(0, np.pi, 2)
    direction = np.stack([np.cos(angle), np.sin(angle), np.zeros(2)], axis=-1)
    offsets: Floats = size * np.sin(2 * np.pi * turns)[..., None, None] * direction[:, None]
    return offsets.astype(np.float32)


def _change_number_of_hands(strip: Strip) -> None:
    """A one-handed sign made with both hands, or a two-handed one with the other hand busy."""
    used = present(strip).mean(axis=0)
    heights = np.nan_to_num(LOWERED_FACES - drop(strip)).sum(axis=0)
    slot = int(heights.argmin())
    if used[slot] < 0.2:
        strip[:, slot] = strip[:, 1 - slot] * MIRROR
    elif used[1 - slot] > 0.8:
        strip[:, slot] = np.nan


def at_lower_rate(strip: Strip, every: int, rng: np.random.Generator) -> Strip:
    """From one row in `every`, which also loses a little of each end."""
    frames = trimmed(strip[rng.integers(every) :: every])
    if len(frames) < 3:
        return strip
    return between_rows(frames, np.arange((len(frames) - 1) * every + 1) / every)
