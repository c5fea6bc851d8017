"""The SQLite file, and the one thread that writes to it."""

import fcntl
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self, TypeVar

from handsay.errors import HandsayError
from handsay.health import Health
from handsay.store import schema

Result = TypeVar("Result")

FILE_NAME = "handsay.sqlite3"
LOCK_SECONDS = 10.0
"""How long to wait while another command writes."""


class StoreError(HandsayError):
    """The data folder cannot be read or written."""


class Database:
    """Opening it creates the folder, for its owner alone, and brings the schema up to date."""

    def __init__(self, folder: Path) -> None:
        self.path = folder.absolute() / FILE_NAME
        self._writer = ThreadPoolExecutor(1, "store")
        with self._explained():
            if not self.path.exists():
                folder.mkdir(0o700, parents=True, exist_ok=True)
                self.path.touch(0o600)
        with self.reading() as connection:
            outdated = self._version(connection) < schema.VERSION
        if outdated:
            self.write(self._migrate).result()

    @staticmethod
    def exists_in(folder: Path) -> bool:
        try:
            (folder / FILE_NAME).stat()
        except FileNotFoundError:
            return False
        except OSError as error:
            raise StoreError(f"Cannot use {folder}: {error.strerror}. Check --data-dir.") from error
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.shutdown()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection for the calling thread. With no write-ahead log, reading writes nothing."""
        address = f"{self.path.as_uri()}?mode=rw"
        with self._explained():
            link = sqlite3.connect(address, timeout=LOCK_SECONDS, isolation_level=None, uri=True)
            with closing(link):
                yield link

    def write(self, change: Callable[[sqlite3.Connection], Result]) -> Future[Result]:
        """Queues one transaction. It has reached the disk when the future is done."""
        return self._writer.submit(self._commit, change)

    @contextmanager
    def sole_daemon(self) -> Iterator[None]:
        """Message ids are given out from memory, which only one process may do."""
        with self._explained():
            lock = self.path.with_name("daemon.lock").open("ab")
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError as error:
                raise StoreError(
                    f"handsay is already running on {self.path.parent}. "
                    "Stop it, or give this one another --data-dir."
                ) from error
            yield

    def _commit(self, change: Callable[[sqlite3.Connection], Result]) -> Result:
        with self.reading() as connection, connection:
            connection.execute("PRAGMA synchronous = EXTRA")  # Power is cut, not shut down.
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE")
            return change(connection)

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > schema.VERSION:
            raise StoreError(f"{self.path} was written by a newer handsay. Upgrade to use it.")
        return version

    def _migrate(self, connection: sqlite3.Connection) -> None:
        schema.migrate(connection, self._version(connection))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise StoreError(f"Cannot use {self.path}: {reason}.") from error


@contextmanager
def kept_open(folder: Path, health: Health) -> Iterator[Database]:
    """The daemon's database, which no other daemon may use."""
    with Database(folder) as database, database.sole_daemon():
        health.working("database", "Sound.")
        yield database
