"""Dictionary signs as a fluent signer would make them: shortened, shrunk and run together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from handsay.landmarks import MIDDLE_KNUCKLE, absent
from handsay.reading.motion import LOWERED_FACES, drop
from handsay.reading.signs.features import between_rows
from handsay.reading.signs.strip import Strip, present, shown, speeds
from handsay.reading.signs.strokes import SHORTEST_ROWS

CORE_ROWS = 8
"""A typical sign, without the way to it. With that, there are about 2.5 in a second."""
NEUTRAL_FACES = 1.3
"""Below the face. Hurried signs fall short of their place, towards this."""


def hurried(stroke: Strip, rng: np.random.Generator, tempo: float = 1.0) -> Strip:
    """Without its holds, its ends and most of any repeats; smaller, and `tempo` times as quick."""
    stroke = stroke[shown(stroke)]
    done = np.cumsum(np.minimum(speeds(stroke, 2), 2.5) + rng.uniform(0.2, 1.2))
    kept = rng.uniform(0.4 if len(stroke) > 30 else 0.6, 0.95)
    first = (1 - kept) * rng.uniform(0.1, 0.8)
    rows = int(np.clip(CORE_ROWS / tempo * rng.lognormal(0, 0.3), 4, 20))
    wanted = np.linspace(first, first + kept, rows) * done[-1]
    core = between_rows(stroke, np.interp(wanted, done, np.arange(len(stroke))))
    places = np.nan_to_num(core[..., MIDDLE_KNUCKLE, :2])
    middle = places.sum(axis=0) / np.maximum(present(core).sum(axis=0), 1)[:, None]
    shift = (middle - places) * rng.uniform(0, 0.5)
    shift[..., 1] += (NEUTRAL_FACES - middle[:, 1].min()) * rng.uniform(0, 0.22)
    core[..., :2] += shift[:, :, None]
    return core


def run_together(
    cores: Sequence[Strip], rng: np.random.Generator, tempo: float = 1.0
) -> tuple[Strip, NDArray[np.intp]]:
    """One strip in which each sign blends into the next, and each one's rows (N, 2) in it."""
    gaps = (rng.uniform(2, 6.5, len(cores)) / tempo).round().astype(np.intp)
    lengths = np.array([len(core) for core in cores])
    ends = np.cumsum(lengths + gaps) - gaps[0]
    spans = np.stack([ends - lengths, ends], axis=1)
    strip = absent(ends[-1], 2, 21, 3)
    for core, (start, end) in zip(cores, spans.tolist(), strict=True):
        strip[start:end] = core
    rows = np.arange(len(strip))
    blur = np.exp(-0.5 * ((rows[:, None] - rows) / rng.uniform(0.4, 1.3)) ** 2).astype(np.float32)
    blur /= blur.sum(axis=1, keepdims=True)
    for hand in (strip[:, 0], strip[:, 1]):
        if present(hand).any():
            _keep_waiting(hand, spans, rng)
            seen = np.flatnonzero(present(hand))
            path = between_rows(hand[seen], np.interp(rows, seen, np.arange(len(seen))))
            hand[:] = (blur @ path.reshape(len(rows), -1)).reshape(path.shape)
    strip[drop(strip) > LOWERED_FACES] = np.nan
    return strip, spans


def _keep_waiting(hand: Strip, spans: NDArray[np.intp], rng: np.random.Generator) -> None:
    """A hand that a sign does not use keeps its last shape, and sinks a little or out of view."""
    seen = np.flatnonzero(present(hand))
    for start, end in spans.tolist():
        if not present(hand[start:end]).any():
            hand[start:end] = hand[seen[max(np.searchsorted(seen, start) - 1, 0)]]
            level = hand[start, MIDDLE_KNUCKLE, 1]
            hand[start:end, :, 1] += max(rng.uniform(1.4, 4.2) - level, 0)


def loosely_cut(strip: Strip, first: float, last: float, rng: np.random.Generator) -> Strip:
    """About rows `first:last`, as the lattice's cuts would fall."""
    start, end = (np.array([first - 1.5, last + 0.5]) + rng.normal(0, 1.7, 2)).round().astype(int)
    short = max(SHORTEST_ROWS - (end - start), 0)
    return strip[max(start - (short + 1) // 2, 0) : end + short // 2]
