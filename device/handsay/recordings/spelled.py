"""Finds a word among the letters held in a recording.

It compares the word with each hold's evidence, not with a transcript, so a name is found even
where it would have been read as a commoner word, or runs into the signs around it.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handsay.body.body import Body
from handsay.landmarks import Landmarks
from handsay.reading.motion import Motion
from handsay.reading.signs.spotting import Hit
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.held import AWAY_SECONDS, LONGEST_WORD, Held
from handsay.reading.spelling.shapes import sigmoid
from handsay.reading.spelling.speller import Speller
from handsay.recordings.npz import Arrays

START, GAIN = -2.0, 1.3
"""Log-odds that a word is at some place, and what each letter that fits perfectly adds to them."""
MISREAD, UNSEEN, DOUBLE_UNSEEN = 0.01, 0.05, 0.5
"""The chance that a letter looks like another, that it leaves no hold, and that a double does."""
STRAY = 0.05
"""The chance that a clear hold inside a word, or right beside it, is none of its letters."""
MOST_STRAYS = 3
"""Holds passed over between two letters."""
PAUSE_SECONDS = (0.3, 1.5)
"""Over this range, the time between two holds goes from joining them to parting them."""


def index_letters(landmarks: Iterable[Landmarks], speller: Speller) -> dict[str, Any]:
    """For each hold: its span, each symbol's chance, and how it may belong to a word."""
    holds = [hold for letter in _letters(landmarks, speller) for hold in (*letter.faint, letter)]
    rests = [(hold.pause.end - hold.pause.start, hold.pause.away_seconds) for hold in holds]
    pause, away = np.reshape(rests, (-1, 2)).T
    fresh = np.array([hold.fresh for hold in holds], np.float32)
    # The hand that draws J or Z is often held first, and that is no letter of its own.
    before_stroke = np.roll([hold.drawn for hold in holds], -1)
    return {
        "spans": np.reshape([(hold.start, hold.end) for hold in holds], (-1, 2)),
        "evidence": np.array([hold.evidence for hold in holds], np.float16),
        "fresh": fresh,
        "stray": np.where(before_stroke, 1, 1 - fresh * (1 - STRAY)),
        "parted": np.where(away >= AWAY_SECONDS, 1, np.interp(pause, PAUSE_SECONDS, (0, 1))),
    }


def _letters(landmarks: Iterable[Landmarks], speller: Speller) -> Iterator[Held]:
    motion = Motion()
    for pose in map(Body().follow, landmarks):
        yield from speller.follow(pose, motion.follow(pose))
    yield from speller.flush()


def spelling_of(label: str, alphabet: Alphabet) -> str:
    """The symbols that spell it, or nothing if this alphabet cannot."""
    word = "".join(filter(str.isalnum, label))
    return word if len(word) <= LONGEST_WORD and set(word) <= set(alphabet.symbols) else ""


def find_spelled(index: Arrays, alphabet: Alphabet, word: str, faintest: float) -> list[Hit]:
    """Best first. They may overlap."""
    if not len(spans := index["spans"]):
        return []
    odds, first = _aligned(index, alphabet, word)
    confidence = sigmoid(odds.astype(np.float32))
    ends = np.flatnonzero(confidence >= faintest)
    return [
        Hit(float(spans[first[last], 0]), float(spans[last, 1]), float(confidence[last]))
        for last in ends[np.argsort(-odds[ends])]
    ]


def _aligned(
    index: Arrays, alphabet: Alphabet, word: str
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """For each hold, the log-odds of the best alignment that ends on it, and where that began."""
    fresh, parted = index["fresh"], index["parted"]
    evidence, places = index["evidence"].astype(np.float32), np.arange(len(fresh))
    stray, joined = np.log(index["stray"]), np.log1p(-parted * (1 - MISREAD**2))
    # A letter close before or after it suggests that it is only part of a longer word.
    opens = START + np.append(0, stray[:-1] * (1 - parted[1:]))
    closes = np.append(stray[1:] * (1 - parted[1:]), 0)
    odds, first, unseen = np.full(len(fresh), -np.inf), places, 0.0
    for number, symbol in enumerate(word):
        fits = evidence @ alphabet.among(alphabet.with_twin(symbol))
        gain = GAIN + np.log(MISREAD + fits * np.sqrt(fresh))
        missed = math.log(DOUBLE_UNSEEN if word[number - 1 : number] == symbol else UNSEEN)
        ways, firsts = [opens + unseen + gain, odds + missed], [places, first]
        carried = odds
        for step in range(1, MOST_STRAYS + 2):
            carried = np.append(-np.inf, carried[:-1]) + joined
            ways.append(carried + gain)
            firsts.append(np.roll(first, step))
            carried = carried + stray
        best = np.argmax(ways, axis=0)
        odds, first = np.choose(best, ways), np.choose(best, firsts)
        unseen += missed
    return odds + closes, first
