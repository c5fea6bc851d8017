"""Tells whether a database is sound, and saves what can be read from one that is not."""

import os
import sqlite3
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from handsay.store import schema
from handsay.store.database import known_version
from handsay.store.pages import Pages, Value
from handsay.store.tables import COUNTERS, Table, blank, tables_of

CHECKED_ROWS = 200
"""The newest of each table are decoded too, since the daemon cannot start without them."""
LARGEST_ID = 2**52
"""A page's script cannot count much higher."""
LOST_IDS = 100_000
"""More than a lost stretch of a table can have held."""


def is_sound(connection: sqlite3.Connection) -> bool:
    """Damage may also show as an error from SQLite."""
    connection.execute("BEGIN")
    try:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            return False
        if version <= 0:  # It was created, and nothing more.
            return not version and not connection.execute("SELECT * FROM sqlite_schema").fetchall()
        return all(_is_sound(connection, table) for table in tables_of(version))
    finally:
        connection.rollback()


def salvaged(path: Path) -> tuple[sqlite3.Connection, int]:
    """An up-to-date database in memory with each row that can be read, and how many those are."""
    journal = b""
    with suppress(OSError):
        journal = Path(f"{path}-journal").read_bytes()
    with (path if path.exists() else Path(os.devnull)).open("rb") as file:
        pages = Pages(file, journal)
        version = _likeliest_version(pages, known_version(pages.version(), path))
        connection, tables = blank(version), tables_of(version)
        counters: dict[str, int] = {}
        kept = 0
        connection.execute("BEGIN")
        for row_id, values in pages.rows():
            match values:
                case [str(name), int(highest)] if any(name == table.name for table in tables):
                    counters[name] = highest
                case _:
                    kept += _keep(connection, tables, row_id, values)
    schema.migrate(connection, version)
    raise_counters(connection, counters or _counters_beyond_doubt(connection))
    connection.commit()
    return connection, kept


def counters_in(connection: sqlite3.Connection) -> dict[str, int]:
    return dict(connection.execute(f"SELECT name, seq FROM {COUNTERS}"))


def raise_counters(connection: sqlite3.Connection, least: Mapping[str, int]) -> None:
    """An id is never used twice: a phone asks for the messages after the last one that it saw."""
    present = counters_in(connection)
    for name, highest in least.items():
        if present.get(name, 0) < highest < LARGEST_ID:
            connection.execute(f"DELETE FROM {COUNTERS} WHERE name = ?", (name,))
            connection.execute(f"INSERT INTO {COUNTERS} VALUES (?, ?)", (name, highest))


def _is_sound(connection: sqlite3.Connection, table: Table) -> bool:
    names = [column.name for column in table.columns]
    rows = connection.execute(
        f"SELECT rowid, {', '.join(names)} FROM {table.name} ORDER BY rowid DESC LIMIT ?",
        (CHECKED_ROWS,),
    ).fetchall()
    if table.counted:
        counter = counters_in(connection).get(table.name, 0)
        if not (isinstance(counter, int) and (rows[0][0] if rows else 0) <= counter < LARGEST_ID):
            return False
    return all(
        type(value) in column.types or column.types == (type(None),)
        for row in rows
        for value, column in zip(row[1:], table.columns, strict=True)
    ) and all(table.is_whole(dict(zip(names, row[1:], strict=True))) for row in rows)


def _likeliest_version(pages: Pages, stated: int) -> int:
    """The one that takes the most rows, since the header may be the damaged part."""
    shapes = Counter(tuple(map(type, values)) for _, values in pages.rows())

    def merit(version: int) -> tuple[int, bool, int]:
        fitting = (s for s in shapes if any(table.fits(s) for table in tables_of(version)))
        return sum(map(shapes.__getitem__, fitting)), version == stated, version

    return max(range(1, schema.VERSION + 1), key=merit)


def _keep(
    connection: sqlite3.Connection, tables: Sequence[Table], row_id: int, values: Sequence[Value]
) -> bool:
    """A page does not name its table, but no two tables have the same types of column."""
    for table in tables:
        if row_id < LARGEST_ID and table.fits(list(map(type, values))):
            pairs = zip(table.columns, values, strict=False)
            row = {column.name: value for column, value in pairs if value is not None}
            if table.is_whole(row):
                with suppress(sqlite3.IntegrityError):
                    connection.execute(
                        f"INSERT INTO {table.name} (rowid, {', '.join(row)}) "
                        f"VALUES (?{', ?' * len(row)})",
                        (row_id, *row.values()),
                    )
                    return True
    return False


def _counters_beyond_doubt(connection: sqlite3.Connection) -> dict[str, int]:
    """Where all is lost, the clock's seconds are more than any box has had messages."""
    seen = counters_in(connection)
    return {
        table.name: max(seen.get(table.name, 0) + LOST_IDS, int(time.time()))
        for table in tables_of(schema.VERSION)
        if table.counted
    }
