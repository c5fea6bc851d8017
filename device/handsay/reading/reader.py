"""Poses to tokens and the ends of messages."""

from dataclasses import replace
from typing import Protocol

from handsay.body.pose import Pose
from handsay.reading.motion import Motion
from handsay.reading.negation import HeadShakes
from handsay.reading.tokens import MotionState, Reading

MESSAGE_SECONDS = 2.0
"""Hands down for this long end the message. Shorter sends sooner; longer leaves time to think."""


class TokenReader(Protocol):
    """Reads spelling, signs or both."""

    def read(self, pose: Pose, state: MotionState) -> Reading: ...

    def finish(self) -> Reading: ...


class Reader:
    def __init__(self, tokens: TokenReader) -> None:
        self._tokens = tokens
        self._motion = Motion()
        self._shakes = HeadShakes()
        self._raised_at: float | None = None
        self._said = False

    def read(self, pose: Pose) -> Reading:
        state = self._motion.follow(pose)
        self._shakes.follow(pose)
        if not state.hands_down:
            self._raised_at = pose.time
        elif self._raised_at is not None and pose.time - self._raised_at >= MESSAGE_SECONDS:
            return replace(self._end(), state=state)
        return self._marked(self._tokens.read(pose, state))

    def finish(self) -> Reading:
        """Ends the message as lowered hands would. The reader can then start on another stream."""
        reading = self._end()
        self._motion, self._shakes = Motion(), HeadShakes()
        return reading

    def _end(self) -> Reading:
        reading = replace(self._marked(self._tokens.finish()), ended=self._said)
        self._raised_at, self._said = None, False
        return reading

    def _marked(self, reading: Reading) -> Reading:
        if not (reading.tokens or reading.draft):
            return reading
        self._said |= bool(reading.tokens)
        tokens, draft = self._shakes.mark(reading.tokens, reading.draft)
        return replace(reading, tokens=tokens, draft=draft)
