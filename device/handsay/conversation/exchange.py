"""What the two sides say to each other, and whether it was seen."""

import threading
import time
from collections.abc import Callable, Collection
from dataclasses import replace

from handsay.conversation.alarm import Alarm
from handsay.conversation.alert import Tier
from handsay.conversation.history import History
from handsay.conversation.message import CAREGIVER, LONGEST_NAME, SIGNER, Message, Unread
from handsay.conversation.preferences import Preferring
from handsay.conversation.urgency import UrgentSigns
from handsay.conversation.visits import Visits
from handsay.conversation.wording import clean_name, clean_text
from handsay.errors import ConflictError
from handsay.events import Events
from handsay.reading.tokens import Token

RETRACT_SECONDS = 300.0
"""Undo reaches a message for this long. A stray tap next morning must not take it back."""
NOTHING_SAID: tuple[int, float, Collection[str]] = 0, 0.0, ()


class Exchange:
    """Safe on any thread. Nothing in it waits."""

    def __init__(
        self,
        history: History,
        alarm: Alarm,
        visits: Visits,
        preferring: Preferring,
        events: Events,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._history, self._alarm, self._visits = history, alarm, visits
        self._preferring, self._events, self._clock = preferring, events, clock
        self._lock = threading.RLock()
        self._last_said = NOTHING_SAID
        """The signer's last message, when it was, and the labels of its alerts."""
        self.unread = False
        self.recount()

    def signed(self, text: str, tokens: tuple[Token, ...] = ()) -> int:
        """Its urgent signs have raised their alerts already."""
        found = UrgentSigns(self._preferring.current).in_tokens(tokens)
        return self._say(text, tokens, "", {urgent.label for urgent, _ in found})

    def typed(self, text: str, tier: Tier | None = None, key: str = "") -> int:
        """Typed or tapped by the signer, who has therefore seen the screen."""
        text = clean_text(text)
        with self._lock:
            if sent := self._sent_before(key):
                return sent
            found = self._urgent_in(text, tier)
            for label, urgency in found.items():
                self._alarm.raise_(urgency, label)
            self._visits.touched()
            self.seen(self._history.last_id)
            return self._say(text, (), key, found)

    def reply(self, text: str, name: str, visit: int | None = None, key: str = "") -> int:
        text, name = clean_text(text), clean_name(name)
        with self._lock:
            if not (sent := self._sent_before(key)):
                with self._visits.answerable(visit):
                    sent = self._history.add(CAREGIVER, text, name=name, key=key)
                self.recount()
            return sent

    def retract(self) -> None:
        """The signer's last message, with the requests that it raised."""
        with self._lock:
            last, when, alerts = self._last_said
            if last <= self._visits.current.after_message or self._clock() - when > RETRACT_SECONDS:
                raise ConflictError("There is nothing to undo.")
            self._last_said = NOTHING_SAID
            self._history.amend(
                lambda message: replace(message, retracted=True) if message.id == last else message
            )
            self._alarm.withdraw(alerts)

    def seen(self, upto: int, caregiver: str | None = None) -> None:
        """A caregiver has seen the signer's messages, or else the signer has seen the replies."""
        sender, name = (SIGNER, caregiver) if caregiver else (CAREGIVER, SIGNER)
        floor = 0 if caregiver else self._visits.current.after_message

        def mark(message: Message) -> Message:
            if (
                message.sender != sender
                or name in message.seen_by
                or not floor < message.id <= upto
            ):
                return message
            return replace(message, seen_by=(*message.seen_by, name))

        with self._lock:
            self._history.amend(mark)
            self.recount()

    def recount(self) -> None:
        """After anything that may have changed whether a reply is waiting."""
        with self._lock:
            floor = self._visits.current.after_message
            self.unread = any(
                message.sender == CAREGIVER and message.id > floor and not message.seen_by
                for message in self._history.recent()
            )
            self._events.publish(Unread(self.unread), standing=True)

    def _say(self, text: str, tokens: tuple[Token, ...], key: str, alerts: Collection[str]) -> int:
        with self._lock:
            sent = self._history.add(SIGNER, text, tokens, key=key)
            self._last_said = sent, self._clock(), alerts
            return sent

    def _urgent_in(self, text: str, tier: Tier | None) -> dict[str, Tier]:
        """By label. A tile is as urgent as its owner made it, whatever its words."""
        preferences = self._preferring.current
        tiles = [tile.alert for tile in preferences.board if tile.text == text]
        if tier or tiles:
            return {_as_label(text): given for given in (*tiles, tier) if given}
        return {urgent.label: urgent.tier for urgent in UrgentSigns(preferences).in_text(text)}

    def _sent_before(self, key: str) -> int:
        return next((sent.id for sent in self._history.recent() if key and sent.key == key), 0)


def _as_label(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_NAME else f"{line[: LONGEST_NAME - 1]}…"
