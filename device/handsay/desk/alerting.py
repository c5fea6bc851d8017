"""Raises, answers and withdraws alerts as the draft changes."""

from collections import deque
from collections.abc import Callable, Sequence

from handsay.conversation.alarm import Alarm
from handsay.conversation.preferences import Preferring
from handsay.conversation.urgency import UrgencyWatch, Urgent, UrgentSigns
from handsay.reading.tokens import Reading, Token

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
        self._raised: deque[Urgent] = deque(maxlen=100)
        self._asked_at: float | None = None

    def follow(
        self,
        finished: Sequence[Token],
        reading: Reading,
        now: float,
        wanted: Callable[[Urgent], bool] = lambda urgent: True,
    ) -> None:
        """`reading` gives the hands' state, and the tokens that are forming after `finished`."""
        if self._listed is not (listed := self._preferring.current):
            self._listed, self._signs = listed, UrgentSigns(listed)
        down = reading.state.hands_down
        found = self._watch.follow(self._signs, finished, reading.draft, now, down)
        for urgent in filter(wanted, found):
            self._alarm.raise_(urgent.tier, urgent.label, urgent.sure)
            self._raised.append(urgent)
            self._asked_at = self._asked_at if urgent.sure else now
        if down and not reading.draft:
            self._hear_answer(finished)

    def take_back(self, tokens: Sequence[Token], but: str = "") -> None:
        """Withdraws what these very tokens raised."""
        for urgent in list(self._raised):
            if urgent.label != but and any(map(urgent.overlaps, tokens)):
                self._raised.remove(urgent)
                self._alarm.withdraw({urgent.label})

    def _hear_answer(self, finished: Sequence[Token]) -> None:
        """Only a YES or NO on its own: NO AIR is no answer."""
        if self._asked_at is not None:
            since = [token for token in finished if token.start > self._asked_at + READING_SECONDS]
            if len(since) == 1 and since[0].sure and since[0].label in ANSWERS:
                self._asked_at = None
                self._alarm.answer_questions(ANSWERS[since[0].label])
