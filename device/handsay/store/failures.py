"""What can go wrong with the store, in words that say what to do."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from handsay.errors import HandsayError

FULL = "The disk is full. Free some space."
READ_ONLY = "The disk is read-only. Restart the box, and replace its card if this happens again."
SPOILT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
"""The last is what a missing table or column gives."""
UNREADABLE = (sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR_CORRUPTFS)


class StoreError(HandsayError):
    """The data folder cannot be read or written."""


class DamageError(StoreError):
    """The file is not as it was written."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged, or is not a database. "
            "`handsay run` sets it aside and keeps what can be read."
        )


class RefusalError(StoreError):
    """The data belongs to a newer handsay or to another daemon, and must be left alone."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = {errno.ENOSPC: FULL, errno.EDQUOT: FULL, errno.EROFS: READ_ONLY}
        reason = advice.get(error.errno or 0, f"Cannot use {path}: {error.strerror}.")
        raise StoreError(reason) from error
    except (sqlite3.Error, UnicodeDecodeError) as error:
        # Text that is not UTF-8 has no code, in a row or in SQLite's own complaint.
        uncoded = isinstance(error, sqlite3.OperationalError | UnicodeDecodeError)
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT if uncoded else 0)
        if code in UNREADABLE or code & 0xFF in SPOILT:
            raise DamageError(path) from error  # SQLite's own words can quote a message.
        full = code == sqlite3.SQLITE_FULL
        raise StoreError(FULL if full else f"Cannot use {path}: {error}.") from error
