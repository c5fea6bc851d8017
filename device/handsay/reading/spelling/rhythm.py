"""When a letter is being held or drawn, as against the hand being on its way to one.

A small network decides from how the hand has moved. It is not told which letter it sees.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from handsay.landmarks import FINGERTIPS, INDEX_KNUCKLE, LITTLE_KNUCKLE, Floats, palm_centre
from handsay.network import Network
from handsay.reading.handshape import centred, hand_size
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.shapes import sigmoid

MODEL = "rhythm.tflite"
WINDOW_TICKS = 63
AHEAD_TICKS = 6
"""The verdict on a tick waits for this many more. Longer is surer; shorter shows letters sooner."""
LAGS = [1, 2, 4, 8]
"""Ticks over which change is measured."""


@dataclass(frozen=True)
class Beat:
    """One tick of one hand."""

    time: float
    hand: Floats
    """(21, 3) in face heights."""
    evidence: Floats
    no_letter: float
    held: float
    """The chance that a letter is being held or drawn."""
    drawn: Floats
    """For each of the alphabet's strokes, the chance that it is being finished."""


class Cues:
    """The network's input."""

    def __init__(self, alphabet: Alphabet) -> None:
        self._tips = [stroke.fingertip for stroke in alphabet.strokes]
        groups = [group for s in alphabet.strokes for group in (s.drawn_with, s.letter)]
        members = np.array([alphabet.among(group) for group in groups], np.float32)
        self._groups = members.reshape(-1, len(alphabet.symbols)).T
        sideways = 2 + len(FINGERTIPS) + 2 * len(self._tips)
        self.mirror = np.ones(2 * sideways + 4 + 2 * len(LAGS) + len(groups), np.float32)
        """Multiply cues by this to get those of the mirrored hand."""
        self.mirror[: 2 * sideways : 2] = -1

    def __call__(
        self, hands: Floats, evidence: Floats, no_letter: Floats, first: int = 0
    ) -> Floats:
        """One row for each of consecutive ticks, from tick `first` on."""
        now = np.arange(first, len(hands))
        earlier = np.maximum(now[:, None] - LAGS, 0)
        before = earlier[:, 0]
        points, size, place, roots = (
            centred(hands),
            hand_size(hands),
            palm_centre(hands),
            evidence**0.5,
        )
        moved = points[now, None] - points[earlier]
        travel = (place[now] - place[before]) / size[now, None]
        vectors = [
            20 * travel[:, None],
            10 * moved[:, 0, FINGERTIPS, :2],
            10 * (moved[:, 0, self._tips, :2] + travel[:, None]),
            points[now][:, self._tips, :2],
            2 * (points[now, INDEX_KNUCKLE] - points[now, LITTLE_KNUCKLE])[:, None, :2],
        ]
        columns = [
            np.arcsinh(np.concatenate(vectors, axis=1).reshape(len(now), -1)),
            np.ones(len(now)),
            np.arcsinh(20 * np.log(size[now] / size[before])),
            2 * no_letter[now],
            2 * evidence[now].max(axis=1),
            np.log1p(40 * np.sqrt((moved**2).mean(axis=(2, 3)))),
            2 * np.linalg.norm(roots[now, None] - roots[earlier], axis=-1),
            2 * evidence[now] @ self._groups,
        ]
        return np.column_stack(columns).clip(-4, 4).astype(np.float32)


class Rhythm:
    """Follows one hand from when it is raised until `drain`."""

    def __init__(self, alphabet: Alphabet, network: Network) -> None:
        self._network = network
        self._cues = Cues(alphabet)
        self._window = np.zeros((WINDOW_TICKS, len(self._cues.mirror)), np.float32)
        self._recent: deque[tuple[Floats, Floats, float]] = deque(maxlen=max(LAGS) + 1)
        self._waiting: deque[tuple[float, Floats, Floats, float] | None] = deque(
            [None] * AHEAD_TICKS
        )

    def follow(self, time: float, hand: Floats, evidence: Floats, no_letter: float) -> Beat | None:
        """Takes a tick and gives the verdict on an earlier one."""
        self._recent.append((hand, evidence, no_letter))
        hands, evidences, no_letters = map(np.array, zip(*self._recent, strict=True))
        self._waiting.append((time, hand, evidence, float(no_letter)))
        return self._advance(self._cues(hands, evidences, no_letters, len(hands) - 1)[0])

    def drain(self) -> Iterator[Beat]:
        """The verdicts still owed, now that the hand has gone."""
        while self._waiting:
            if beat := self._advance(np.zeros_like(self._cues.mirror)):
                yield beat

    def _advance(self, cues: Floats) -> Beat | None:
        self._window = np.concatenate([self._window[1:], cues[None]])
        tick = self._waiting.popleft()
        if tick is None:
            return None
        (direct,), (mirrored,) = map(
            self._network, (self._window, self._window * self._cues.mirror)
        )
        chances = sigmoid((direct + mirrored) / 2)
        return Beat(*tick, float(chances[0]), chances[1:])
