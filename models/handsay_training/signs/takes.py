"""Clips as strips, each with its stroke marked, and takes joined as a signer would join them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from handsay.body.body import Body
from handsay.landmarks import Floats, absent
from handsay.reading.signs.strip import Strip, speeds, whole_strip
from handsay.reading.signs.strokes import SHORTEST_ROWS, stroke_rows
from handsay_training.corpus import Clip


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


def joined_at(strips: list[Strip], rng: np.random.Generator) -> tuple[Strip, NDArray[np.intp]]:
    """One strip with no rests, and each one's rows (N, 2) in it."""
    parts = [strips[0]]
    for strip in strips[1:]:
        parts += [passage(parts[-1][-1], strip[0], rng), strip]
    return np.concatenate(parts), np.cumsum([0, *map(len, parts)]).reshape(-1, 2)


def joined(strips: list[Strip], rng: np.random.Generator) -> Strip:
    return joined_at(strips, rng)[0]


def stretched(strip: Strip, factor: float) -> Strip:
    """The same signing, `factor` times as long."""
    rows = max(2, round(len(strip) * factor))
    return strip.take(np.linspace(0, len(strip) - 1, rows).round().astype(int), axis=0)
