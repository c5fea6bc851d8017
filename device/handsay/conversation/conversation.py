"""Gathers tokens into a draft, and the draft into a message."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from handsay.conversation.exchange import Exchange
from handsay.conversation.message import Choice, Draft
from handsay.errors import ConflictError
from handsay.events import Events
from handsay.reading.reader import MESSAGE_SECONDS
from handsay.reading.tokens import UNREAD, Kind, MotionState, Reading, Token

LONGEST_MESSAGE_TOKENS = 100
"""Signing that never pauses is sent in parts, so that a frame's cost stays bounded."""
CHOOSING_SECONDS = 4.0
"""Added to the countdown while a doubtful sign is offered, to read the choices and pick one."""
CHOICES = 3
QUESTION_MARK = Token(Kind.SIGN, "?", 0.0, 0.0, 1.0, sure=True)


class Conversation:
    """Belongs to the frame loop. Nothing in it waits. `show` publishes what the rest changed."""

    def __init__(
        self, exchange: Exchange, events: Events, compose: Callable[[Sequence[Token]], str]
    ) -> None:
        self._exchange = exchange
        self._events = events
        self._compose = compose
        self.tokens: list[Token] = []
        self.corrected: Token | None = None
        self._question = self._numbers_taken = False
        self._reading = Reading(MotionState.ABSENT)
        self._now = self._busy_at = 0.0
        self._shown = Draft(MotionState.ABSENT)
        self._shown_deadline: float | None = None
        events.publish(self._shown, standing=True)

    @property
    def choice(self) -> Choice | None:
        """For the last doubtful sign."""
        for token in reversed(self.tokens):
            labels = [token.label, *(other.label for other in token.alternatives)]
            if not token.sure and (offered := [label for label in labels if label != UNREAD]):
                return Choice(round(token.start, 3), tuple(offered[:CHOICES]))
        return None

    @property
    def due(self) -> bool:
        deadline = self._deadline()
        over = deadline is not None and self._now >= deadline
        return over or len(self.tokens) >= LONGEST_MESSAGE_TOKENS

    def follow(self, reading: Reading, now: float) -> None:
        """Takes the hands' state and the tokens that are forming. Finished ones come by `add`."""
        self._reading, self._now = reading, now
        if not reading.state.hands_down:
            self._busy_at = now

    def yield_numbers(self, taken: bool) -> None:
        """While an alert's question has the numbers 1 and 2, the choices are not shown."""
        if self._numbers_taken and not taken:
            self._busy_at = self._now
        self._numbers_taken = taken

    def add(self, token: Token) -> None:
        if not self.tokens:
            self.corrected = None
        self.tokens.append(token)

    def choose(self, start: float, label: str) -> Token:
        """Settles the doubtful sign that is on offer, and gives it as it was."""
        choice = self.choice
        if not choice or choice.start != start or label not in choice.labels:
            raise ConflictError("That sign is no longer on offer.")
        at = max(at for at, token in enumerate(self.tokens) if round(token.start, 3) == start)
        old = self.tokens[at]
        self.corrected = replace(old, label=label, confidence=1.0, sure=True, alternatives=())
        self.tokens[at], self._busy_at = self.corrected, self._now
        return old

    def drop(self, count: int | None = None) -> list[Token]:
        """The last tokens, or the whole draft."""
        kept = 0 if count is None else len(self.tokens) - count
        self.tokens, dropped = self.tokens[:kept], self.tokens[kept:]
        self._question &= bool(self.tokens)
        self._busy_at = self._now
        if count is None or self.corrected in dropped:
            self.corrected = None
        return dropped

    def toggle_question(self) -> None:
        self._question, self._busy_at = not self._question, self._now

    def send(self) -> None:
        if self.tokens:
            self._exchange.signed(self._text(self.tokens), tuple(self.tokens))
        self.tokens, self._question = [], False

    def show(self) -> None:
        old, reading, deadline = self._shown, self._reading, self._deadline()
        tokens, corrected = tuple(self.tokens), self.corrected.label if self.corrected else None
        same_words = (tokens, self._question) == (old.tokens, old.question)
        same_words = same_words and _wording(reading.draft) == _wording(old.forming)
        choice = None if self._numbers_taken else self.choice
        rest = reading.state, reading.completions, corrected, choice, deadline
        shown = old.state, old.completions, old.corrected, old.choice, self._shown_deadline
        if same_words and rest == shown:
            return
        text = old.text if same_words else self._text(tokens + reading.draft)
        send_in = None if deadline is None else round(max(0.0, deadline - self._now), 2)
        self._shown_deadline = deadline
        self._shown = Draft(
            *(reading.state, text, tokens, reading.draft, reading.completions),
            *(self._question, send_in, choice, corrected),
        )
        self._events.publish(self._shown, standing=True)

    def _deadline(self) -> float | None:
        if not self._reading.state.hands_down or not (self.tokens or self._reading.draft):
            return None
        return self._busy_at + MESSAGE_SECONDS + (CHOOSING_SECONDS if self.choice else 0.0)

    def _text(self, tokens: Sequence[Token]) -> str:
        return self._compose([*tokens, QUESTION_MARK] if self._question else tokens)


def _wording(tokens: Sequence[Token]) -> list[object]:
    """What a reader of the draft sees. Times and confidences shift on every frame."""
    return [(token.kind, token.label, token.sure, token.head_shake) for token in tokens]
