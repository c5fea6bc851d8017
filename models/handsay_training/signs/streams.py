"""Recordings synthesised from real clips: tilted, trembling, or joined with no rests."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
from numpy.typing import NDArray

from handsay.landmarks import absent, palm_length
from handsay.reading.signs.strip import RATE, Strip
from handsay.recordings.recording import Recording
from handsay_training.signs.fluency import hurried, run_together
from handsay_training.signs.takes import Take, joined_at
from handsay_training.signs.timing import tremor

HEAD = np.array([0.67, 0.25, 0.2], np.float32)
"""Picture heights."""
LONGEST_FLUENT = 12
"""Signs in a fluent stream."""
TREMOR_PALMS = 0.15
"""Each way: about 1.5 cm."""


def filmed(strip: Strip) -> Recording:
    """The strip as a camera would record it, under a still face."""
    hands = strip * HEAD[2] + HEAD * np.array([1, 1, 0], np.float32)
    rows = len(strip)
    return Recording(np.arange(rows) / RATE, hands, np.tile(HEAD, (rows, 1)), absent(rows, 6, 2))


def tilted(recording: Recording, degrees: float) -> Recording:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]], np.float32)
    return replace(recording, hands=recording.hands @ turn, head=recording.head @ turn)


def trembling(recording: Recording, rng: np.random.Generator) -> Recording:
    size = TREMOR_PALMS * float(np.nanmedian(palm_length(recording.hands)))
    return replace(recording, hands=recording.hands + tremor(recording.time, size, rng, hertz=5))


def at_rate(recording: Recording, rate: float) -> Recording:
    """The frames that a machine which manages `rate` a second would get."""
    wanted = np.arange(recording.time[0], recording.time[-1], 1 / rate)
    rows = np.unique(np.searchsorted(recording.time, wanted - 1e-6))
    return Recording(*(array[rows] for array in astuple(recording)))


@dataclass(frozen=True)
class Stream:
    """Signs joined with no rests."""

    takes: Sequence[Take]
    recording: Recording
    spans: NDArray[np.float64]
    """(takes, 2): when each one starts and ends, in seconds."""


def stream_of(takes: Sequence[Take], rng: np.random.Generator, fluent: bool = False) -> Stream:
    """The hands rise, go straight from each stroke to the next, and drop."""
    if fluent:
        tempo = rng.uniform(0.8, 1.2)
        middle, rows = run_together([hurried(t.stroke, rng, tempo) for t in takes], rng, tempo)
    else:
        middle, rows = joined_at([take.stroke for take in takes], rng)
    rise, fall = takes[0].strip[: takes[0].first], takes[-1].strip[takes[-1].last :]
    return Stream(takes, filmed(np.concatenate([rise, middle, fall])), (rows + len(rise)) / RATE)


def without_rests(takes: Sequence[Take], rng: np.random.Generator) -> Recording:
    return stream_of(takes, rng).recording


def sentences(
    takes: Sequence[Take],
    count: int,
    rng: np.random.Generator,
    longest: int = 6,
    usage: Callable[[Take], float] | None = None,
) -> Iterator[list[Take]]:
    """Three to `longest` different takes by one signer: any alike, or as often as `usage` says."""
    by_signer = defaultdict(list)
    for take in takes:
        by_signer[take.source, take.signer].append(take)
    pools = [pool for pool in by_signer.values() if len(pool) >= longest]
    sizes = np.array(list(map(len, pools)))
    for choice in rng.choice(len(pools), count, p=sizes / sizes.sum()):
        odds = np.array(list(map(usage, pools[choice])), np.float64) if usage else None
        chances = None if odds is None else odds / odds.sum()
        picked = rng.choice(sizes[choice], rng.integers(3, longest + 1), replace=False, p=chances)
        yield [pools[choice][index] for index in picked]
