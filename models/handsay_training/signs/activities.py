"""Examples for the gate: signs, bad cuts, spelling and idle hands. Most are synthesised."""

from collections.abc import Iterator, Sequence

import numpy as np

from handsay.landmarks import absent
from handsay.reading.signs.encoder import Activity
from handsay.reading.signs.features import progress
from handsay.reading.signs.strip import Strip, present, shown, trimmed
from handsay.reading.signs.strokes import SHORTEST_ROWS
from handsay_training.alphabets.recipe import load_recipe
from handsay_training.alphabets.streams import Signer, Style
from handsay_training.corpus import Clip, datasets, load_clips
from handsay_training.signs.fluency import hurried, run_together
from handsay_training.signs.gestures import carried, gesture, loose_hands, wandering
from handsay_training.signs.takes import Take, joined, make_takes, stretched
from handsay_training.signs.timing import Timing, at_lower_rate

SHARES = {
    Activity.SIGN: 0.25,
    Activity.FRAGMENT: 0.28,
    Activity.SPELLING: 0.14,
    Activity.IDLE: 0.2,
    Activity.QUICK: 0.13,
}
LONGEST_ROWS = 95


def spelled_clips(count: int, rng: np.random.Generator) -> Iterator[Clip]:
    """Words, numbers and codes, spelled with the alphabet's training stills."""
    recipe = load_recipe("ase")
    stills = recipe.training_stills()
    signers = [
        Signer(stills[stills.sources == name], recipe.strokes) for name in np.unique(stills.sources)
    ]
    words = (datasets() / "text/aac-train.txt").read_text(encoding="utf-8").upper().split()
    for _ in range(count):
        signer = signers[rng.integers(len(signers))]
        word = words[rng.integers(len(words))]
        if rng.random() < 0.3 or not signer.can_spell(word):
            word = "".join(rng.choice(signer.symbols, rng.integers(1, 7)))
        yield Clip(word, "", "synthesised", signer.spell(word, Style.random(rng), rng))


class Activities:
    def __init__(self, takes: Sequence[Take], spelled: int, rng: np.random.Generator) -> None:
        self._rng = rng
        self._letters = [take for take in takes if len(take.label) == 1]
        self._words = make_takes(spelled_clips(spelled, rng))
        self._idle = make_takes(load_clips("not-signing/idle.npz"))
        self._loose = loose_hands([*takes, *self._idle])
        self.timing = Timing([take for take in takes if len(take.label) > 1], rng, learners=0.3)

    def draw(self) -> tuple[Strip, Activity]:
        activity = Activity(self._rng.choice(list(SHARES), p=list(SHARES.values())))
        make = [self._sign, self._fragment, self._spelling, self._idling, self._quick][activity]
        while shown(strip := trimmed(make())).sum() < SHORTEST_ROWS:
            pass
        if len(strip) > 2 * SHORTEST_ROWS and self.timing.chance(0.2):
            slow = trimmed(at_lower_rate(strip, self._rng.choice([4, 5, 6, 6]), self._rng))
            strip = slow if len(slow) >= SHORTEST_ROWS else strip
        return strip, activity

    def _pick(self, takes: Sequence[Take]) -> Take:
        return takes[int(self._rng.integers(len(takes)))]

    def _window(self, strip: Strip, long: bool = False) -> Strip:
        usual = LONGEST_ROWS * 0.7 if long else SHORTEST_ROWS
        rows = int(self._rng.triangular(SHORTEST_ROWS, usual, LONGEST_ROWS * 1.3))
        start = self._rng.integers(max(len(strip) - rows, 0) + 1)
        return strip[start : start + rows]

    def _part(self, strip: Strip, low: float, high: float, tail: bool) -> Strip:
        """Between `low` and `high` of the movement, from the start or the end."""
        ordered = strip[::-1] if tail else strip
        done = progress(ordered)
        part = ordered[: 1 + np.searchsorted(done, done[-1] * self._rng.uniform(low, high))]
        return part[::-1] if tail else part

    def _sign(self) -> Strip:
        return self.timing.cut(self.timing.neighbour(), clipped=0.08)

    def _quick(self) -> Strip:
        return self.timing.quick(self.timing.neighbour())

    def _miscut(self) -> Strip:
        """In fluent signing: from the middle of one sign into the next, or several signs."""
        rng, tempo = self._rng, self._rng.lognormal(0, 0.25)
        count = 2 if self.timing.chance(0.7) else rng.integers(3, 7)
        cores = [hurried(self.timing.neighbour().stroke, rng, tempo) for _ in range(count)]
        strip, spans = run_together(cores, rng, tempo)
        left_out = rng.uniform(0.35, 0.9, 2) * (rng.random(2) < 0.6)
        if left_out.any() and not left_out.all():  # A whole sign needs much of the next with it.
            left_out *= 0.45
        lengths = spans[[0, -1], 1] - spans[[0, -1], 0]
        first, last = (left_out * lengths).astype(int)
        return strip[first : len(strip) - last]

    def _fragment(self) -> Strip:
        if self.timing.chance(0.36):
            return self._miscut()
        rng, kind = self._rng, self._rng.random()
        first, second = self.timing.neighbour(), self.timing.neighbour()
        tail = self.timing.chance(0.5)
        if kind < 0.15:
            return self._part(first.strip, 0.1, 0.45, tail)
        if kind < 0.3:
            return self._part(first.stroke, 0.1, 0.45, tail)
        if kind < 0.45:  # The way from one sign to the next.
            ends = [
                self._part(first.stroke, 0, 0.45, True),
                self._part(second.stroke, 0, 0.45, False),
            ]
            return joined(ends, rng)
        if kind < 0.52:  # Two signs with the hands dropped between.
            return np.concatenate(
                [first.strip, absent(int(rng.integers(12)), 2, 21, 3), second.strip]
            )
        other = self._window(self._pick(self._words).stroke) if kind < 0.66 else second.stroke
        whole = stretched(first.stroke, rng.uniform(0.6, 1.1))
        if kind < 0.66 and len(other) < 15:
            return other[:0]
        parts = [self._part(other, 0.4, 1.3, tail), whole]
        return joined(parts if tail else parts[::-1], rng)

    def _spelling(self) -> Strip:
        rng = self._rng
        if self.timing.chance(0.2):  # Real hands, so that spelling is not just "synthesised".
            letters = [self._pick(self._letters) for _ in range(rng.integers(1, 6))]
            if len(letters) == 1:
                return self.timing.cut(letters[0])
            holds = [
                stretched(_in_place(take.stroke, take.stroke), rng.uniform(0.1, 0.7))
                for take in letters
            ]
            strip = self._window(joined(holds, rng))
        else:
            word = self._pick(self._words)
            strip = self._window(word.stroke if self.timing.chance(0.6) else word.strip)
            if self.timing.chance(0.4):
                strip = carried(strip, self._pick(self._letters).stroke, 0)
        strip = strip + np.array([*rng.normal(0, 0.4, 2), 0], np.float32)
        # A real arm raises, carries and lowers the hand, as it does for a sign.
        real = self._pick(self._letters)
        arm = _in_place(real.strip, real.stroke)
        sway = stretched(arm[real.first : real.last], len(strip) / len(real.stroke))
        if present(sway)[:, 0].all() and len(sway) == len(strip):
            strip = strip + (sway - sway.mean(axis=0))[:, :1, :1] * rng.uniform(0, 1)
        slot = int(present(strip).sum(axis=0).argmax())
        strip = strip[:, [slot, 1 - slot]] * np.array([1 - 2 * slot, 1, 1], np.float32)
        before = arm[: real.first] if self.timing.chance(0.25) else arm[:0]
        after = arm[real.last :] if self.timing.chance(0.25) else arm[:0]
        if self.timing.chance(0.1):
            before = self.timing.neighbour().stroke[-1:]
        return joined([part for part in (before, strip, after) if len(part)], rng)

    def _idling(self) -> Strip:
        rng, kind = self._rng, self._rng.random()
        if kind < 0.2:
            takes = [self._pick(self._idle).strip for _ in range(rng.integers(1, 3))]
            return self._window(joined(takes, rng))
        if kind < 0.27:  # Hands that rise and fall without signing.
            take = self.timing.neighbour()
            return np.concatenate([take.strip[: take.first], take.strip[take.last :]])
        if kind < 0.65:
            parts = [wandering(self.timing.neighbour(), rng) for _ in range(rng.integers(1, 3))]
            parts = [part[: rng.integers(25, 100)] for part in parts if len(part)]
            strip = joined(parts, rng) if parts else gesture(self._loose, rng)
        else:
            strip = gesture(self._loose, rng)
        if kind > 0.5:  # A sign's path, run backwards, belongs to no sign.
            strip = carried(strip, self.timing.neighbour().stroke[::-1], rng.uniform(0, 0.7))
        return self._window(stretched(strip, rng.uniform(0.6, 1.1)), self.timing.chance(0.5))


def _in_place(strip: Strip, stroke: Strip) -> Strip:
    """The hand that makes `stroke`, alone, as a right hand by the shoulder."""
    slot = int(np.nan_to_num(4 - stroke[:, :, 0, 1]).sum(axis=0).argmax())
    wrist = np.nanmean(stroke[:, slot, 0], axis=0)
    moved = absent(len(strip), 2, 21, 3)
    moved[:, 0] = (strip[:, slot] - wrist) * [1 if wrist[0] < 0 else -1, 1, 1] + [-0.9, 1.3, 0]
    return moved
