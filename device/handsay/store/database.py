"""The SQLite file, and the one thread that writes to it."""

import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self, TypeVar

from handsay.errors import HandsayError
from handsay.store import schema

Result = TypeVar("Result")

FILE_NAME = "handsay.sqlite3"
LOCK_SECONDS = 10.0
"""How long to wait while another command writes."""
SIGNS_OF_DAMAGE = ("malformed", "not a database", "Could not decode", "no such", "file format")
"""In SQLite's messages. Some of these come with no error code of their own."""


class StoreError(HandsayError):
    """The data folder cannot be read or written."""


class DamagedError(StoreError):
    """The file is not as SQLite left it."""


class NewerError(StoreError):
    """The file must be left as it is."""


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

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection for the calling thread. With no write-ahead log, reading writes nothing."""
        with connected(self.path) as connection:
            yield connection

    def write(self, change: Callable[[sqlite3.Connection], Result]) -> Future[Result]:
        """Queues one transaction. It has reached the disk when the future is done."""
        return self._writer.submit(self._commit, change)

    def _open(self) -> None:
        with explained(self.path):
            if not self.path.exists():
                self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                self.path.touch(0o600)
        with connected(self.path) as connection:
            outdated = version_of(connection, self.path) < schema.VERSION
        if outdated:
            with transaction(self.path) as connection:
                schema.migrate(connection, version_of(connection, self.path))

    def _commit(self, change: Callable[[sqlite3.Connection], Result]) -> Result:
        with transaction(self.path) as connection:
            return change(connection)


@contextmanager
def connected(path: Path, how: str = "mode=rw") -> Iterator[sqlite3.Connection]:
    address = f"{path.absolute().as_uri()}?{how}"
    with explained(path):
        link = sqlite3.connect(address, timeout=LOCK_SECONDS, isolation_level=None, uri=True)
        with closing(link):
            yield link


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    with connected(path) as connection, connection:
        connection.execute("PRAGMA synchronous = EXTRA")  # Power is cut, not shut down.
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("BEGIN IMMEDIATE")
        yield connection


def version_of(connection: sqlite3.Connection, name: object) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > schema.VERSION:
        raise NewerError(f"{name} was written by a newer handsay. Upgrade to use it.")
    return version


def require_sound(connection: sqlite3.Connection, name: object) -> None:
    """It reads the whole file."""
    if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise DamagedError(f"{name} is damaged.")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot use {path}: {error.strerror}.") from error
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if isinstance(error, ValueError) or any(sign in str(error) for sign in SIGNS_OF_DAMAGE):
            # SQLite's own words can quote a message.
            raise DamagedError(f"{path} is damaged, or is not a database.") from error
        raise StoreError(f"Cannot use {path}: {error}.") from error
