"""How the drawn signer moves. Its hands are given as landmarks, for `drawing` to draw."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from handsay.avatar.movements import ROW_SECONDS
from handsay.landmarks import WRIST, Floats, Landmarks, absent
from handsay.reading.signs.strip import Strip, present

HEAD = np.array([0.76, 0.3, 0.27], np.float32)
PALM = 0.19
"""Picture heights, like the places below."""
RAISED = np.array([0.4, 0.72, 0], np.float32)
LOWERED = np.array([[[0.42, 1.45, 0]], [[1.1, 1.45, 0]]], np.float32)
SWING = np.array([0.12, 0.15, 0], np.float32)

LOWERED_SECONDS = 1.0
"""Before a message, and twice that after it."""
LIFT_SECONDS = 0.4
HOLD_SECONDS = 0.45
CHANGE_SECONDS = 0.25
PASSAGE_SECONDS = 0.35
"""From one sign or word to the next."""


class Step(NamedTuple):
    seconds: float
    hands: Floats
    """(2, 21, 3): the right and the left hand at its end."""
    eased: bool = True


class Choreography:
    """Key poses of both hands, run into each other, and repeated for ever."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._times = [0.0, *np.cumsum([step.seconds for step in steps]).tolist()]
        self._steps = steps
        self.seconds: float = self._times[-1]

    def at(self, time: float) -> Landmarks:
        moment = time % self.seconds
        number = bisect_right(self._times, moment) - 1
        before, step = self._steps[number - 1].hands, self._steps[number]
        share = (moment - self._times[number]) / step.seconds
        if step.eased:
            share = share**2 * (3 - 2 * share)
        return Landmarks(time, before + (step.hands - before) * share, HEAD)


def staged(hands: Floats, head: Floats) -> Floats:
    """From face heights around the face to their place in a picture with this head."""
    placed: Floats = hands * head[2] + np.array([head[0], head[1], 0], np.float32)
    return placed


def spelled(word: str, shapes: Mapping[str, Floats]) -> list[Step]:
    """`shapes` has a right hand for each letter. Strokes and doubled letters are not performed."""
    first, *rest = [np.stack([shapes[letter] * PALM + RAISED, absent(21, 3)]) for letter in word]
    steps = [Step(PASSAGE_SECONDS, first), Step(1.5 * HOLD_SECONDS, first)]
    for hands in rest:
        steps += [Step(CHANGE_SECONDS, hands), Step(HOLD_SECONDS, hands)]
    return steps


def signed(stroke: Strip) -> list[Step]:
    """`stroke` is one of the guide's movements."""
    first, *rest = staged(stroke, HEAD)
    return [Step(PASSAGE_SECONDS, first), *(Step(ROW_SECONDS, row, eased=False) for row in rest)]


def saying(messages: Iterable[Sequence[Step]]) -> Choreography:
    """Raises the hands for each message, and lowers them for long enough to send it."""
    steps = []
    for message in messages:
        first, *rest = _with_idle_hand_lowered(message)
        before, after = _lowered(first.hands), _lowered(rest[-1].hands)
        steps += [Step(LOWERED_SECONDS, before), Step(LIFT_SECONDS, first.hands), *rest]
        steps += [Step(LIFT_SECONDS, after), Step(2 * LOWERED_SECONDS, after)]
    return Choreography(steps)


def _with_idle_hand_lowered(steps: Sequence[Step]) -> Sequence[Step]:
    """The left hand waits out of sight between the signs that need it, and does not jump in."""
    waiting = next((_lowered(step.hands) for step in steps if present(step.hands)[1]), np.nan)
    return [
        step._replace(hands=np.where(np.isnan(step.hands), waiting, step.hands)) for step in steps
    ]


def _lowered(hands: Floats) -> Floats:
    lowered: Floats = hands - hands[:, [WRIST]] + LOWERED
    return lowered


def gesticulating(shapes: Mapping[str, Floats]) -> Choreography:
    """Both hands, never at rest: as much work for the stages as fluent signing is."""
    steps = []
    for number, letter in enumerate("BLWYVFDI"):
        right = shapes[letter] * PALM + RAISED + SWING * (number % 2)
        left = right.copy()
        left[:, 0] = 2 * HEAD[0] - right[:, 0]
        steps.append(Step(HOLD_SECONDS, np.stack([right, left])))
    return Choreography(steps)
