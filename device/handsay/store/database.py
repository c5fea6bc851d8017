"""The SQLite file, and the one thread that writes to it."""

import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Self, TypeVar

from handsay.store import schema
from handsay.store.failures import RefusalError, StoreError, explained
from handsay.store.folder import FILE_NAME, LOCK_SECONDS, in_use

__all__ = ["FILE_NAME", "Database", "StoreError"]

Result = TypeVar("Result")


class Database:
    """Opening it creates the folder, for its owner alone, and brings the schema up to date."""

    def __init__(self, folder: Path) -> None:
        self.path = folder.absolute() / FILE_NAME
        self._writer = ThreadPoolExecutor(1, "store")
        self._open()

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

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """A connection for the calling thread. With no write-ahead log, reading writes nothing."""
        return self._connected()

    def write(self, change: Callable[[sqlite3.Connection], Result]) -> Future[Result]:
        """Queues one transaction. It has reached the disk when the future is done."""
        return self._writer.submit(self._commit, change)

    def _open(self) -> None:
        with explained(self.path):
            if not self.path.exists():
                self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                self.path.touch(0o600)
        with self._connected() as connection:
            outdated = self._version(connection) < schema.VERSION
        if outdated:
            self._transact(lambda link: schema.migrate(link, self._version(link)))

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        address = f"{self.path.as_uri()}?mode=rw"
        with explained(self.path), in_use(self.path.parent):
            link = sqlite3.connect(address, timeout=LOCK_SECONDS, isolation_level=None, uri=True)
            with closing(link):
                yield link

    def _commit(self, change: Callable[[sqlite3.Connection], Result]) -> Result:
        return self._transact(change)

    def _transact(self, change: Callable[[sqlite3.Connection], Result]) -> Result:
        with self._connected() as connection, connection:
            connection.execute("PRAGMA synchronous = EXTRA")  # Power is cut, not shut down.
            # Erased rows leave no trace, so a salvage cannot bring them back either.
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE")
            return change(connection)

    def _version(self, connection: sqlite3.Connection) -> int:
        return known_version(connection.execute("PRAGMA user_version").fetchone()[0], self.path)


def known_version(version: int, path: Path) -> int:
    if version > schema.VERSION:
        raise RefusalError(f"{path} was written by a newer handsay. Upgrade to use it.")
    return version
