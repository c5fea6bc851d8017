"""Gathers tokens into a draft, and the draft into a message."""

from collections.abc import Callable, Sequence

from handsay.conversation.history import History
from handsay.conversation.message import SIGNER, Draft, Recognised
from handsay.events import Events
from handsay.reading.tokens import MotionState, Reading, Token

LONGEST_MESSAGE_TOKENS = 100
"""Signing that never pauses is sent in parts, so that a frame's cost stays bounded."""


class Conversation:
    """Belongs to the frame loop. Nothing in it waits."""

    def __init__(
        self, history: History, events: Events, compose: Callable[[Sequence[Token]], str]
    ) -> None:
        self._history = history
        self._events = events
        self._compose = compose
        self._draft = Draft(MotionState.ABSENT)
        events.publish(self._draft, standing=True)

    @property
    def between_messages(self) -> bool:
        draft = self._draft
        hands_down = draft.state in (MotionState.ABSENT, MotionState.RESTING)
        return hands_down and not (draft.tokens or draft.forming)

    def update(self, reading: Reading) -> None:
        for token in (*reading.tokens, reading.letter):
            if token is not None:
                self._events.publish(Recognised(token))
        tokens = self._draft.tokens + reading.tokens
        if tokens and (reading.ended or len(tokens) >= LONGEST_MESSAGE_TOKENS):
            self._history.add(SIGNER, self._compose(tokens), tokens)
            tokens = ()
        self._redraft(reading, tokens)
        self._history.publish_overdue()

    def _redraft(self, reading: Reading, tokens: tuple[Token, ...]) -> None:
        old = self._draft
        same_words = tokens == old.tokens and _wording(reading.draft) == _wording(old.forming)
        if same_words and (reading.state, reading.completions) == (old.state, old.completions):
            return
        text = old.text if same_words else self._compose(tokens + reading.draft)
        self._draft = Draft(reading.state, text, tokens, reading.draft, reading.completions)
        self._events.publish(self._draft, standing=True)


def _wording(tokens: Sequence[Token]) -> list[object]:
    """What a reader of the draft sees. Times and confidences shift on every frame."""
    return [
        (
            token.kind,
            token.label,
            token.sure,
            token.head_shake,
            [a.label for a in token.alternatives],
        )
        for token in tokens
    ]
