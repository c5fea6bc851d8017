"""Raises and withdraws alerts as the draft changes."""

from collections.abc import Sequence

from handsay.conversation.alarm import Alarm
from handsay.conversation.alert import CALL, Alert, AlertState
from handsay.conversation.preferences import Preferring
from handsay.conversation.urgency import UrgencyWatch, UrgentSigns
from handsay.reading.tokens import Token

ANSWERS = {"YES": True, "NO": False}
READING_SECONDS = 0.5
"""A YES or NO that starts sooner after the question was part of the sentence, not an answer."""


class Alerting:
    """Belongs to the frame loop."""

    def __init__(self, alarm: Alarm, preferring: Preferring) -> None:
        self._alarm, self._preferring = alarm, preferring
        self._listed = preferring.current
        self._signs = UrgentSigns(self._listed)
        self._watch = UrgencyWatch()
        self._asked_at = 0.0

    def follow(
        self,
        finished: Sequence[Token],
        forming: Sequence[Token],
        now: float,
        hands_down: bool,
        calls_only: bool = False,
    ) -> None:
        if self._listed is not (listed := self._preferring.current):
            self._listed, self._signs = listed, UrgentSigns(listed)
        for urgent in self._watch.follow(self._signs, finished, forming, now, hands_down):
            if urgent.label == CALL or not calls_only:
                self._alarm.raise_(urgent.tier, urgent.label, urgent.sure)
                self._asked_at = self._asked_at if urgent.sure else now

    def asking(self) -> list[Alert]:
        return [a for a in self._alarm.standing().alerts if a.state is AlertState.ASKING]

    def answer(self, yes: bool) -> None:
        for alert in self.asking():
            self._alarm.answer(alert.id, yes)

    def hear_answer(self, token: Token) -> None:
        if token.sure and token.label in ANSWERS and token.start > self._asked_at + READING_SECONDS:
            self.answer(ANSWERS[token.label])

    def take_back(self, old: Sequence[Token], instead: Sequence[Token] = ()) -> None:
        self._alarm.withdraw(self._labels(old) - self._labels(instead))

    def _labels(self, tokens: Sequence[Token]) -> set[str]:
        return {urgent.label for urgent, _ in self._signs.in_tokens(tokens)}
