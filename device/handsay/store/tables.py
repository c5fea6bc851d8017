"""What each table's rows look like, as the schema itself declares."""

import hashlib
import json
import math
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any

from handsay.store import schema
from handsay.store.devices import Role

COUNTERS = "sqlite_sequence"
"""SQLite's own table of the highest id that each table has ever had."""
STORED_AS = {"INTEGER": (int,), "REAL": (float, int), "TEXT": (str,), "BLOB": (bytes,)}
Row = Mapping[str, Any]
DECODING: dict[str, Callable[[Row], object]] = {
    "messages": lambda row: math.isfinite(row["time"]),
    "examples": lambda row: hashlib.sha256(row["frames"]).digest() == row["digest"],
    "devices": lambda row: Role(row["role"]),
    "codes": lambda row: Role(row["role"]),
    "state": lambda row: [json.loads(row["value"])],
}
"""Each is false, or raises, for a row that is spoilt inside, which SQLite cannot see."""


@dataclass(frozen=True)
class Column:
    name: str
    types: tuple[type, ...]
    """As stored. The column that stands for the row's id is stored as null."""
    has_default: bool


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    counted: bool

    def fits(self, types: Sequence[type]) -> bool:
        """A row that is older than a column ends before it."""
        return (
            len(types) <= len(self.columns)
            and all(kind in each.types for kind, each in zip(types, self.columns, strict=False))
            and all(column.has_default for column in self.columns[len(types) :])
        )

    def is_whole(self, row: Row) -> bool:
        try:
            return bool(DECODING[self.name](row)) if self.name in DECODING else True
        except (ValueError, LookupError, TypeError, AttributeError):
            return False


def blank(version: int) -> sqlite3.Connection:
    """An empty database in memory, with that version of the schema."""
    connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    schema.migrate(connection, schema.VERSION)  # No step is run, but their functions are defined.
    for step in schema.MIGRATIONS[:version]:
        for statement in step:
            connection.execute(statement)
    return connection


@cache
def tables_of(version: int) -> tuple[Table, ...]:
    query = "SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND name != ?"
    with closing(blank(version)) as connection:
        return tuple(
            Table(name, _columns(connection, name), "AUTOINCREMENT" in definition)
            for name, definition in connection.execute(query, (COUNTERS,)).fetchall()
        )


def _columns(connection: sqlite3.Connection, table: str) -> tuple[Column, ...]:
    columns = []
    for _, name, kind, required, default, key in connection.execute(f"PRAGMA table_info({table})"):
        types = () if key and kind == "INTEGER" else STORED_AS[kind]
        nothing = () if required or (key and types) else (type(None),)
        columns.append(Column(name, (*types, *nothing), default is not None or not required))
    return tuple(columns)
