"""Clips as strips, each with its stroke marked, and takes joined as a signer would join them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from handsay.body.body import Body
from handsay.landmarks import Floats, absent
from handsay.reading.motion import drop
from handsay.reading.signs.lattice import SHORTEST_ROWS
from handsay.reading.signs.strip import Strip, shown, speeds, whole_strip
from handsay_training.corpus import Clip

TRAVEL_SPEED = 1.5
"""Face heights a second, up at the start or down at the end, of a hand on its way."""
WAITING_FACES = 2.4
"""A hand this low, and well below the rest of the sign, has not begun or has finished."""


@dataclass(frozen=True)
class Take:
    label: str
    signer: str
    source: str
    strip: Strip
    first: int
    last: int
    """The stroke is rows `first:last`: the sign without raising and lowering the hands."""

    @property
    def stroke(self) -> Strip:
        return self.strip[self.first : self.last]


def make_takes(clips: Iterable[Clip]) -> list[Take]:
    """One for each clip in which hands are raised."""
    takes = []
    for clip in clips:
        strip = whole_strip(list(map(Body().follow, clip.recording)))
        if len(strip) >= SHORTEST_ROWS:
            takes.append(Take(clip.label, clip.signer, clip.source, strip, *stroke_rows(strip)))
    return takes


def stroke_rows(strip: Strip) -> tuple[int, int]:
    seen = np.flatnonzero(shown(strip))
    depth = np.fmin.reduce(drop(strip[seen]), axis=1)
    depth = np.interp(np.arange(len(strip)), seen, depth)
    waiting = depth > max(WAITING_FACES, np.percentile(depth, 20) + 0.6)
    sinking = np.gradient(depth) * 30 / TRAVEL_SPEED
    first = int(np.argmin(waiting | (sinking < -1)))
    last = len(strip) - int(np.argmin((waiting | (sinking > 1))[::-1]))
    inside = seen[(seen >= first) & (seen < last)]
    if len(inside) < SHORTEST_ROWS:
        return 0, len(strip)
    return int(inside[0]), int(inside[-1]) + 1


def passage(start: Floats, end: Floats, rng: np.random.Generator) -> Strip:
    """The rows between two rows, at a natural pace. A hand with nowhere to go is lowered."""
    lowered = np.array([0, 1.5, 0], np.float32)
    start, end = (
        np.where(np.isnan(start), end + lowered, start),
        np.where(np.isnan(end), start + lowered, end),
    )
    distance = float(speeds(np.stack([start, end]), 1)[0]) / 30
    rows = int(np.clip((3 + 3 * distance) * rng.uniform(0.7, 1.6), 3, 14))
    if np.isnan(start).all():
        return absent(rows, 2, 21, 3)
    share = np.arange(1, rows + 1, dtype=np.float32) / (rows + 1)
    eased = (share * share * (3 - 2 * share))[:, None, None, None]
    between: Strip = start + eased * (end - start)
    return between


def joined(strips: list[Strip], rng: np.random.Generator) -> Strip:
    """One strip with no rests."""
    parts = [strips[0]]
    for strip in strips[1:]:
        parts += [passage(parts[-1][-1], strip[0], rng), strip]
    return np.concatenate(parts)


def stretched(strip: Strip, factor: float) -> Strip:
    """The same signing, `factor` times as long."""
    rows = max(2, round(len(strip) * factor))
    return strip.take(np.linspace(0, len(strip) - 1, rows).round().astype(int), axis=0)
