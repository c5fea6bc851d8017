"""The table of small values that outlast a restart: the PIN, preferences, alerts and the pause."""

import json
import sqlite3
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from handsay.store.database import Database

PATIENCE_SECONDS = 0.5
"""How long a change waits for the disk before it is announced as unsaved."""
RETRY_SECONDS = 5.0


class StateTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> Any:
        """None if it was never set."""
        with self._database.reading() as connection:
            row = connection.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
        try:
            return json.loads(row[0]) if row else None
        except ValueError:  # Damage that SQLite cannot see.
            return None

    def put(self, key: str, value: object) -> Future[None]:
        def replace(connection: sqlite3.Connection) -> None:
            connection.execute("REPLACE INTO state VALUES (?, ?)", (key, json.dumps(value)))

        return self._database.write(replace)


class Kept:
    """One value whose changes must take effect even when the disk fails. Setting never waits."""

    def __init__(
        self, table: StateTable, key: str, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._table, self._key, self._clock = table, key, clock
        self._change = threading.Condition()
        self.value = self._saved = table.get(key)
        self._saving = False
        self._announce: Callable[[bool], None] = lambda saved: None
        self._announce_by: float | None = None
        self._retry_at = 0.0

    def set(self, value: object, announce: Callable[[bool], None] = lambda saved: None) -> None:
        """`announce` is told once the value is saved, and before that if saving fails or stalls."""
        with self._change:
            self.value, self._announce = value, announce
            if self._announce_by is None:
                self._announce_by = self._clock() + PATIENCE_SECONDS
            self._save()

    def tick(self) -> None:
        """Call this often."""
        with self._change:
            if self._announce_by is not None and self._clock() >= self._announce_by:
                self._tell(saved=False)
            if self.value != self._saved and self._clock() >= self._retry_at:
                self._save()

    def wait(self) -> None:
        """Until the last change has been announced."""
        with self._change:
            if not self._change.wait_for(lambda: self._announce_by is None, PATIENCE_SECONDS):
                self._tell(saved=False)

    def _save(self) -> None:
        if self._saving:
            return
        if (value := self.value) == self._saved:
            self._tell(saved=True)
        else:
            self._saving = True
            self._table.put(self._key, value).add_done_callback(lambda d: self._finish(value, d))

    def _finish(self, value: object, done: Future[None]) -> None:
        with self._change:
            self._saving = False
            if done.exception():
                self._retry_at = self._clock() + RETRY_SECONDS
                if self._announce_by is not None:
                    self._tell(saved=False)
            else:
                self._saved = value
                self._save()

    def _tell(self, saved: bool) -> None:
        self._announce_by = None
        self._announce(saved)
        self._change.notify_all()
