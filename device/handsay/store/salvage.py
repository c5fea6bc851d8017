"""Sets a damaged database aside, and puts all that can be read from it in its place."""

import itertools
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from handsay.files import sync_folder
from handsay.store.database import Database, StoreError, connected, explained, transaction

PAGE_BYTES = 4096
ROWS_AT_ONCE = 500
PATIENT_TRIES = 5000
"""Past a damaged page, this many ids are tried one by one, and later ones in growing leaps."""
LARGEST_ID = 2**53


def salvage(path: Path) -> Path:
    """Gives the damaged file's new name. A crash leaves the old file or the new one in place."""
    work = path.with_name(".salvage")
    shutil.rmtree(work, ignore_errors=True)
    try:
        with explained(path), Database(work) as fresh:
            source = path if _has_schema(path) else _with_first_page_of(fresh.path, path)
            with connected(source) as old, transaction(fresh.path) as new:
                _copy_tables(old, new)
            names = (path.with_name(f"damaged-{number}.sqlite3") for number in itertools.count(1))
            aside = next(name for name in names if not name.exists())
            aside.hardlink_to(path)
            with suppress(FileNotFoundError):  # It would be played back into the new file.
                Path(f"{path}-journal").rename(f"{aside}-journal")
            fresh.path.replace(path)
            sync_folder(path.parent)
        return aside
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _has_schema(path: Path) -> bool:
    with suppress(StoreError), connected(path) as connection:
        connection.execute("PRAGMA writable_schema = ON")
        connection.execute("SELECT messages.id, examples.id FROM messages, examples LIMIT 0")
        return True
    return False


def _with_first_page_of(fresh: Path, damaged: Path) -> Path:
    """The first page says where each table starts, which is usually as in a new file."""
    page = bytearray(fresh.read_bytes()[:PAGE_BYTES])
    page[28:32] = bytes(4)  # With no count of pages here, SQLite goes by the file's size.
    copy = Path(shutil.copyfile(damaged, fresh.with_name("patched")))
    with copy.open("r+b") as file:
        file.write(page)
    return copy


def _copy_tables(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    old.execute("PRAGMA writable_schema = ON")  # Or a file that is cut short is refused whole.
    tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'"
    for (table,) in new.execute(tables).fetchall():
        with suppress(sqlite3.DatabaseError):
            columns = _columns(new, table)
            shared = ", ".join(column for column in _columns(old, table) if column in columns)
            insert = (
                f"INSERT OR IGNORE INTO {table} ({shared}) VALUES (?{', ?' * shared.count(',')})"
            )
            rows = _rows(old, f"SELECT rowid, {shared} FROM {table}") if shared else iter(())
            _insert_all(new, insert, rows)
    # Ids must not be given out twice, even those of messages that are lost.
    for name, last in _rows(old, "SELECT rowid, name, seq FROM sqlite_sequence"):
        if isinstance(last, int) and last < LARGEST_ID:
            found = new.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = ?", (name,))
            last = max(last, found.fetchone()[0] or 0)
            new.execute("DELETE FROM sqlite_sequence WHERE name = ?", (name,))
            new.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (name, last))


def _columns(connection: sqlite3.Connection, table: str) -> list[str]:
    return [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]


def _insert_all(new: sqlite3.Connection, insert: str, rows: Iterator[Any]) -> None:
    """A row that does not fit is left out. A full disk is no damage, and stops the salvage."""
    for row in rows:
        try:
            new.execute(insert, row)
        except sqlite3.IntegrityError:
            pass
        except sqlite3.OperationalError as error:
            raise StoreError(f"Cannot save what was salvaged: {error}.") from error


def _rows(old: sqlite3.Connection, select: str) -> Iterator[Any]:
    """Every row that can be read, without its rowid."""
    first, at_once, failures = 0, ROWS_AT_ONCE, 0
    while first < LARGEST_ID:
        try:
            query = f"{select} WHERE rowid >= ? ORDER BY rowid LIMIT ?"
            rows = old.execute(query, (first, at_once)).fetchall()
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            if at_once == 1:
                failures += 1
                first += 2 ** max(0, failures - PATIENT_TRIES)
            at_once = 1
            continue
        if not rows:
            return
        yield from (row[1:] for row in rows)
        first = max(first, rows[-1][0]) + 1
        at_once, failures = min(2 * at_once, ROWS_AT_ONCE), 0
