"""The daemon's database, which opens whatever the state of the disk, and mends itself."""

import math
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from handsay.health import Health
from handsay.store import schema
from handsay.store.database import (
    DamagedError,
    Database,
    NewerError,
    Result,
    StoreError,
    connected,
    require_sound,
    version_of,
)
from handsay.store.lock import sole_use
from handsay.store.salvage import salvage
from handsay.worker import working

CHECKED_BYTES = 50_000_000
"""Up to this size the whole file is checked at start-up. Of a larger one, what start-up reads."""
POLL_SECONDS = 0.5
RETRY_SECONDS = 5.0
NOTICE_SECONDS = 60.0
"""A salvage is shown as a fault for this long."""


class KeptDatabase(Database):
    """While the file cannot be used, it reads as empty and every write fails."""

    def __init__(self, folder: Path, health: Health) -> None:
        self._health = health
        self._readable = ""
        """How the file can be read, if it can."""
        self._writable = self._damaged = False
        self._salvaged_at, self._detail = -math.inf, "Sound."
        self._first_id = 0
        super().__init__(folder)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        if self._readable:
            with self._noticing(), connected(self.path, self._readable) as connection:
                yield connection
            return
        with closing(sqlite3.connect(":memory:")) as empty:
            schema.migrate(empty, 0)
            empty.execute("INSERT INTO sqlite_sequence VALUES ('messages', ?)", (self._first_id,))
            yield empty

    def watch(self, stopping: threading.Event) -> None:
        pause = POLL_SECONDS
        while not stopping.wait(pause):
            if self._damaged or not self._writable or not os.access(self.path, os.F_OK):
                self._writer.submit(self._mend).result()
            if self._writable and time.monotonic() - self._salvaged_at > NOTICE_SECONDS:
                self._health.working("database", self._detail)
            pause = POLL_SECONDS if self._writable else RETRY_SECONDS

    def _open(self) -> None:
        self._mend(starting=True)

    def _commit(self, change: Callable[[sqlite3.Connection], Result]) -> Result:
        if not self._writable:
            raise StoreError(f"Cannot use {self.path}.")
        with self._noticing():
            return super()._commit(change)

    def _mend(self, starting: bool = False) -> None:
        self._writable = False
        self._damaged &= os.access(self.path, os.F_OK)
        try:
            try:
                self._open_checked()
            except DamagedError:
                self._damaged = True
                self._salvage()
        except StoreError as error:
            if starting and isinstance(error, NewerError):
                raise
            self._health.failing("database", f"{error} Nothing is being saved.")
            if starting:
                self._read_somehow()
        else:
            self._readable, self._writable = "mode=rw", True
            if self._salvaged_at == -math.inf:
                self._health.working("database", self._detail)

    def _open_checked(self) -> None:
        if self._damaged:
            raise DamagedError
        super()._open()
        with connected(self.path) as connection:
            if self.path.stat().st_size <= CHECKED_BYTES:
                require_sound(connection, self.path)
            _read_as_at_start(connection)

    def _salvage(self) -> None:
        aside = salvage(self.path)
        self._damaged, self._salvaged_at = False, time.monotonic()
        self._detail = (
            f"The database was damaged, and is set aside as {aside.name}. What could be read is "
            "kept. Check the paired phones, the PIN and the taught signs."
        )
        self._health.failing("database", self._detail)

    def _read_somehow(self) -> None:
        """A disk that turned read-only during a write has a journal that cannot be played back."""
        how = "immutable=1"
        with suppress(StoreError), connected(self.path, how) as connection:
            if version_of(connection, self.path) == schema.VERSION:
                _read_as_at_start(connection)
                self._readable = how
        # Far above any id in the file, so that no message in it is replaced later.
        self._first_id = 10**9 + int(time.time())

    @contextmanager
    def _noticing(self) -> Iterator[None]:
        salvaged_at = self._salvaged_at
        try:
            yield
        except DamagedError:
            self._damaged |= salvaged_at == self._salvaged_at  # Or it was the file before.
            raise


def _read_as_at_start(connection: sqlite3.Connection) -> None:
    for query in schema.READ_AT_START:
        connection.execute(query).fetchall()


@contextmanager
def kept_open(folder: Path, health: Health) -> Iterator[Database]:
    """Only data from a newer release, or another daemon, stops it."""
    with (
        sole_use(folder, "Stop it, or give this one another --data-dir."),
        KeptDatabase(folder, health) as database,
        working("database", database.watch),
    ):
        yield database
