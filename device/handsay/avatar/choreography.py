"""How the drawn signer moves. Its hands are given as landmarks, for `drawing` to draw."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

import numpy as np

from handsay.landmarks import Floats, Landmarks, absent

HEAD = np.array([0.76, 0.3, 0.27], np.float32)
PALM = 0.19
"""Picture heights, like the places below."""
RAISED = np.array([0.4, 0.72, 0], np.float32)
LOWERED = np.array([0.42, 1.45, 0], np.float32)
SWING = np.array([0.12, 0.15, 0], np.float32)

LOWERED_SECONDS = 1.0
"""Before a word, and twice that after it."""
LIFT_SECONDS = 0.4
HOLD_SECONDS = 0.45
CHANGE_SECONDS = 0.25


class Choreography:
    """Key poses of both hands, eased into each other, and repeated for ever."""

    def __init__(self, steps: Sequence[tuple[float, Floats]]) -> None:
        """A step is the seconds that it takes, and the (2, 21, 3) hands that it ends on."""
        self._times = [0.0, *np.cumsum([seconds for seconds, _ in steps]).tolist()]
        self._hands = [steps[-1][1], *(hands for _, hands in steps)]
        self.seconds: float = self._times[-1]

    def at(self, time: float) -> Landmarks:
        moment = time % self.seconds
        step = bisect_right(self._times, moment)
        share = (moment - self._times[step - 1]) / (self._times[step] - self._times[step - 1])
        before, after = self._hands[step - 1 : step + 1]
        return Landmarks(time, before + (after - before) * share**2 * (3 - 2 * share), HEAD)


def spelling(words: Sequence[str], shapes: Mapping[str, Floats]) -> Choreography:
    """Spells each word as a message of its own.

    `shapes` has a right hand for each letter, in palm lengths from the wrist. Letters that move,
    and doubled letters, are not performed.
    """
    steps: list[tuple[float, Floats]] = []
    for word in words:
        first, *rest = hands = [shapes[letter] * PALM for letter in word]
        steps += [(LOWERED_SECONDS, first + LOWERED), (LIFT_SECONDS, first + RAISED)]
        steps += [(1.5 * HOLD_SECONDS, first + RAISED)]
        for hand in rest:
            steps += [(CHANGE_SECONDS, hand + RAISED), (HOLD_SECONDS, hand + RAISED)]
        steps += [(LIFT_SECONDS, hands[-1] + LOWERED), (2 * LOWERED_SECONDS, hands[-1] + LOWERED)]
    return Choreography([(seconds, np.stack([hand, absent(21, 3)])) for seconds, hand in steps])


def gesticulating(shapes: Mapping[str, Floats]) -> Choreography:
    """Both hands, never at rest: as much work for the stages as fluent signing is."""
    steps = []
    for number, letter in enumerate("BLWYVFDI"):
        right = shapes[letter] * PALM + RAISED + SWING * (number % 2)
        left = right.copy()
        left[:, 0] = 2 * HEAD[0] - right[:, 0]
        steps.append((HOLD_SECONDS, np.stack([right, left])))
    return Choreography(steps)
