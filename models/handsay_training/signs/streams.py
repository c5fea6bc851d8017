"""Recordings synthesised from real clips: tilted, trembling, or joined with no rests."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

import numpy as np

from handsay.landmarks import absent, palm_length
from handsay.reading.signs.strip import RATE, Strip
from handsay.recordings.recording import Recording
from handsay_training.signs.takes import Take, joined
from handsay_training.signs.timing import tremor

HEAD = np.array([0.67, 0.25, 0.2], np.float32)
"""Picture heights."""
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


def without_rests(takes: Sequence[Take], rng: np.random.Generator) -> Recording:
    """The hands rise, go straight from each stroke to the next, and drop."""
    middle = joined([take.stroke for take in takes], rng)
    rise, fall = takes[0].strip[: takes[0].first], takes[-1].strip[takes[-1].last :]
    return filmed(np.concatenate([rise, middle, fall]))


def sentences(takes: Sequence[Take], count: int, rng: np.random.Generator) -> Iterator[list[Take]]:
    """Three to six different takes by one signer."""
    by_signer = defaultdict(list)
    for take in takes:
        by_signer[take.source, take.signer].append(take)
    pools = [pool for pool in by_signer.values() if len(pool) >= 6]
    sizes = np.array(list(map(len, pools)))
    for choice in rng.choice(len(pools), count, p=sizes / sizes.sum()):
        picked = rng.choice(sizes[choice], rng.integers(3, 7), replace=False)
        yield [pools[choice][index] for index in picked]
