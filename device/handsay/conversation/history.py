"""Every message, in order: saved first and then published, unless saving fails or stalls."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import replace

from handsay.conversation.message import Changed, Erased, Message
from handsay.errors import HandsayError
from handsay.events import Events
from handsay.health import Health
from handsay.reading.tokens import Token
from handsay.store.messages import MessageTable
from handsay.store.schema import fold

PATIENCE_SECONDS = 1.0
"""How long a message waits for the disk before it goes out marked unsaved."""
RETRY_SECONDS = 5.0
RECENT = 200
"""Kept in memory, so that a page opens, and a message is amended, without waiting for the disk."""
MOST_UNSAVED = 10_000
"""Kept in memory while the disk fails: weeks of talk."""
AT_ONCE = 1000
"""Messages read or erased in one go, so that new ones are not kept waiting."""


class History:
    """Safe on any thread. Only `page`, `every`, `erase`, `published` and `flush` can wait."""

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
        self._lock = threading.Condition()
        self.last_id = table.last_id()
        recent = table.page(RECENT, 0, self.last_id + 1, newest=True, text="")
        self._recent = {message.id: message for message in recent}
        """As published, oldest first: every message after `_on_disk_upto`."""
        self._on_disk_upto = recent[0].id - 1 if len(recent) == RECENT else 0
        self._unsaved: dict[int, Message] = {}
        """New or amended."""
        self._held: set[int] = set()
        """Those of the unsaved that are not yet published."""
        self._saving = False
        self._publish_by = self._retry_at = 0.0
        health.working("store", "Saving messages.")

    def add(
        self, sender: str, text: str, tokens: tuple[Token, ...] = (), name: str = "", key: str = ""
    ) -> int:
        with self._lock:
            self.last_id += 1
            self._hold(
                Message(self.last_id, sender, text, self._wall_clock(), tokens, name, key=key)
            )
            self._save()
            return self.last_id

    def amend(self, change: Callable[[Message], Message]) -> list[Message]:
        """Passes each recent message through `change`. Gives those that it changed."""
        with self._lock:
            changed = [new for old in self.recent() if (new := change(old)) is not old]
            for message in changed:
                self._hold(message)
            self._save()
            return changed

    def recent(self) -> list[Message]:
        """Oldest first, whether or not they are published yet."""
        with self._lock:
            return list({**self._recent, **self._unsaved}.values())[-RECENT:]

    def published(self, message_id: int = 0) -> Message | None:
        """Waits until what is held now has been published, and gives one recent message."""
        with self._lock:
            held = set(self._held)
            while held := held & self._held:
                if not self._lock.wait(PATIENCE_SECONDS):
                    self.publish_overdue()
            return self._recent.get(message_id)

    def publish_overdue(self) -> None:
        """Call this often. It also tries again to save what could not be saved."""
        with self._lock:
            if self._held and self._clock() >= self._publish_by:
                self._publish_unsaved("The disk is slow to answer, so messages are not yet saved.")
            if self._unsaved and self._clock() >= self._retry_at:
                self._save()

    def page(
        self,
        limit: int,
        before: int | None = None,
        after: int | None = None,
        text: str = "",
        floor: int = 0,
    ) -> list[Message]:
        """Oldest first: those that follow `after`, or else the newest. All are above `floor`."""
        with self._lock:
            recent, boundary = list(self._recent.values()), self._on_disk_upto
            low, high = max(after or 0, floor), self.last_id + 1 if before is None else before
        found = [message for message in recent if low < message.id < high]
        if wanted := fold(text):
            found = [message for message in found if wanted in fold(message.text)]
        newest = after is None
        if low < boundary and not (newest and len(found) >= limit):
            found = self._table.page(limit, low, min(high, boundary + 1), newest, text) + found
        return found[-limit:] if newest else found[:limit]

    def every(self, after: int) -> Iterator[Message]:
        while page := self.page(AT_ONCE, after=after):
            yield from page
            after = page[-1].id

    def erase(self, message_id: int | None = None, upto: bool = False) -> None:
        """One message, one and all before it, or all."""
        with self._lock:
            last = self.last_id if message_id is None else message_id
            first = last if message_id is not None and not upto else 0
            # So that no later save brings them back.
            gone = {k: self._unsaved.pop(k) for k in list(self._unsaved) if first <= k <= last}
            self._held -= gone.keys()
            recent = {k: self._recent.pop(k) for k in list(self._recent) if first <= k <= last}
            self._lock.notify_all()
        try:
            while self._table.erase(first, last, AT_ONCE).result() == AT_ONCE:
                pass
        except HandsayError:
            with self._lock:
                self._recent = dict(sorted({**recent, **self._recent}.items()))
                for message in gone.values():
                    self._hold(message)
            raise
        self._events.publish(Erased(message_id, upto))

    def flush(self) -> None:
        """Gives what is still in memory a last chance to reach the disk."""
        with self._lock:
            saving = [self._table.put(list(self._unsaved.values()))] if self._unsaved else []
        wait(saving)

    def _hold(self, message: Message) -> None:
        if not self._held:
            self._publish_by = self._clock() + PATIENCE_SECONDS
        self._unsaved[message.id] = message
        self._held.add(message.id)

    def _save(self) -> None:
        if self._unsaved and not self._saving:
            self._saving, batch = True, list(self._unsaved.values())
            self._table.put(batch).add_done_callback(lambda done: self._finish(batch, done))

    def _finish(self, batch: list[Message], done: Future[None]) -> None:
        with self._lock:
            self._saving = False
            if error := done.exception():
                self._retry_at = self._clock() + RETRY_SECONDS
                self._publish_unsaved(f"Messages are not being saved. {error}")
                return
            for message in batch:
                if self._unsaved.get(message.id) is message:
                    del self._unsaved[message.id]
                    self._held.discard(message.id)
                    self._publish(replace(message, saved=True))
                elif message.id in self._unsaved and message.id not in self._recent:
                    self._publish(message)  # Amended meanwhile, but it must keep its turn.
            self._health.working("store", "Saving messages.")
            self._save()

    def _publish_unsaved(self, reason: str) -> None:
        held, self._held = sorted(self._held), set()
        for key in held:
            if message := self._unsaved.get(key):
                self._publish(replace(message, saved=False))
        self._health.failing("store", reason)

    def _publish(self, message: Message) -> None:
        known = message.id in self._recent
        self._recent[message.id] = message
        self._events.publish(Changed(message) if known else message)
        while len(self._recent) > RECENT:
            oldest = next(iter(self._recent))
            if oldest in self._unsaved and len(self._recent) <= MOST_UNSAVED:
                break
            del self._recent[oldest]
            self._unsaved.pop(oldest, None)
            self._held.discard(oldest)
            self._on_disk_upto = oldest
        self._lock.notify_all()
