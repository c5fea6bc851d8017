"""The head shake, with which ASL can negate a clause without any sign for "not"."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from handsay.body.pose import Pose
from handsay.reading.tokens import UNREAD, Alternative, Token

SWING_FACES = 0.07
"""The nose must cross this much of the face: a turn of about 8 degrees. Less is detector noise."""
COVERED_FACES, COVERED_SWING_FACES = 0.55, 0.14
"""A hand this near the middle of the face throws its key points about: a swing must be wider."""
SHAKE_SECONDS = 1.3
"""The swings must fit in this long. Slower is swaying."""
SWING_SECONDS = 0.6
"""A slower swing is a look round."""
SWINGS = 3
"""Two are a glance away and back."""
SLACK_SECONDS = 0.3
"""A shake may start or end this far from the sign that it negates."""
REMEMBERED_SHAKES = 32
NEGATIVE_WORDS = {"NO", "NOT", "NONE", "NOTHING", "NEVER", "CANNOT", "CAN'T", "DON'T", "NOBODY"}


def is_negative(token: Token) -> bool:
    return not NEGATIVE_WORDS.isdisjoint(token.label.split())


class HeadShakes:
    def __init__(self) -> None:
        self._direction = 0
        self._extreme = (0.0, math.nan)
        """When and where the head got furthest in the present swing."""
        self._swings: deque[tuple[float, float]] = deque(maxlen=SWINGS)
        self._shakes: deque[tuple[float, float]] = deque(maxlen=REMEMBERED_SHAKES)
        self._negated_at = self._covered_at = -math.inf

    def follow(self, pose: Pose) -> None:
        if math.isnan(pose.head_turn):
            return
        if (np.linalg.norm(pose.hands[..., :2], axis=-1) < COVERED_FACES).any():
            self._covered_at = pose.time
        since, furthest = self._extreme
        moved = pose.head_turn - furthest
        stale = math.isnan(furthest) or pose.time - since > SWING_SECONDS
        if stale:
            self._direction = 0
            self._swings.clear()
        elif moved * self._direction <= 0:
            covered = self._covered_at >= since
            if abs(moved) < (COVERED_SWING_FACES if covered else SWING_FACES):
                return
            self._direction = 1 if moved > 0 else -1
            self._swings.append((since, pose.time))
            start = self._swings[0][0]
            if len(self._swings) == SWINGS and pose.time - start <= SHAKE_SECONDS:
                if self._shakes and self._shakes[-1][1] >= start:
                    start = self._shakes.pop()[0]
                self._shakes.append((start, pose.time))
        self._extreme = (pose.time, pose.head_turn)

    def mark(
        self, tokens: tuple[Token, ...], draft: tuple[Token, ...]
    ) -> tuple[tuple[Token, ...], tuple[Token, ...]]:
        """The tokens and the draft, in doubt under a shake that no negative sign explains."""
        negated = [token.end for token in tokens if is_negative(token) and token.sure]
        self._negated_at = max([self._negated_at, *negated])
        negations = [(self._negated_at, self._negated_at)]
        negations += [(t.start, t.end) for t in (*tokens, *draft) if is_negative(t) and t.sure]
        shakes = [s for s in self._shakes if not any(_overlap(s, n) for n in negations)]

        def marked(token: Token) -> Token:
            span = (token.start, token.end)
            if is_negative(token) or not any(_overlap(shake, span) for shake in shakes):
                return token
            if token.label == UNREAD:
                return replace(token, head_shake=True)
            # The shake is as likely to negate as not, so the two readings share the confidence.
            half = token.confidence / 2
            others = (Alternative(f"NOT {token.label}", half), *token.alternatives[:3])
            return replace(token, confidence=half, sure=False, alternatives=others, head_shake=True)

        return tuple(map(marked, tokens)), tuple(map(marked, draft))


def _overlap(first: tuple[float, float], second: tuple[float, float]) -> bool:
    return first[0] < second[1] + SLACK_SECONDS and second[0] < first[1] + SLACK_SECONDS
