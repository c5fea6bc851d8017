"""Every message, in order: saved first and then published, unless saving fails or stalls."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace

from handsay.conversation.message import Message
from handsay.events import Events
from handsay.health import Health
from handsay.reading.tokens import Token
from handsay.store.messages import MessageTable

PATIENCE_SECONDS = 1.0
"""How long a message waits for the disk before it goes out marked unsaved."""
RETRY_SECONDS = 5.0
MOST_UNSAVED = 10_000
"""Kept in memory while the disk fails: weeks of talk."""


class History:
    def __init__(
        self,
        table: MessageTable,
        events: Events,
        health: Health,
        clock: Callable[[], float] = time.monotonic,
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self._table = table
        self._events = events
        self._health = health
        self._clock = clock
        self._wall_clock = wall_clock
        self._lock = threading.RLock()
        self._last_id = table.last_id()
        self._held: dict[int, Message] = {}
        """Not yet saved, and not yet published."""
        self._unsaved: dict[int, Message] = {}
        """Published without being saved."""
        self._saving = False
        self._publish_by = self._retry_at = 0.0
        health.working("store", "Saving messages.")

    def add(self, sender: str, text: str, tokens: tuple[Token, ...] = ()) -> None:
        """Returns at once, on any thread."""
        with self._lock:
            self._last_id += 1
            if not self._held:
                self._publish_by = self._clock() + PATIENCE_SECONDS
            message = Message(self._last_id, sender, text, self._wall_clock(), tokens)
            self._held[message.id] = message
            self._save()

    def publish_overdue(self) -> None:
        """Call this often. It also tries again to save what could not be saved."""
        with self._lock:
            if self._held and self._clock() >= self._publish_by:
                self._publish_unsaved("The disk is slow to answer, so messages are not yet saved.")
            if self._unsaved and self._clock() >= self._retry_at:
                self._save()

    def page(
        self, limit: int, before: int | None = None, after: int | None = None
    ) -> list[Message]:
        """Oldest first: the messages that follow `after`, or else the newest ones."""
        with self._lock:
            unsaved = list(self._unsaved.values())
        found = {
            message.id: message
            for message in unsaved + self._table.page(limit, before, after)
            if (after is None or message.id > after) and (before is None or message.id < before)
        }
        ordered = [found[key] for key in sorted(found)]
        return ordered[-limit:] if after is None else ordered[:limit]

    def flush(self) -> None:
        """Gives what is still in memory a last chance to reach the disk."""
        with self._lock:
            batch = [*self._unsaved.values(), *self._held.values()]
        if batch:
            wait([self._table.add(batch)])

    def _save(self) -> None:
        batch = [*self._unsaved.values(), *self._held.values()]
        if batch and not self._saving:
            self._saving = True
            self._table.add(batch).add_done_callback(lambda done: self._finish(batch, done))

    def _finish(self, batch: list[Message], done: Future[None]) -> None:
        with self._lock:
            self._saving = False
            if error := done.exception():
                self._retry_at = self._clock() + RETRY_SECONDS
                self._publish_unsaved(f"Messages are not being saved. {error}")
                return
            for message in batch:
                self._held.pop(message.id, None)
                self._unsaved.pop(message.id, None)
                self._events.publish(replace(message, saved=True))
            self._health.working("store", "Saving messages.")
            self._save()

    def _publish_unsaved(self, reason: str) -> None:
        for message in self._held.values():
            self._unsaved[message.id] = replace(message, saved=False)
            self._events.publish(self._unsaved[message.id])
        self._held.clear()
        while len(self._unsaved) > MOST_UNSAVED:
            del self._unsaved[next(iter(self._unsaved))]
        self._health.failing("store", reason)
