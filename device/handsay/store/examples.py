"""The table of taught examples."""

import hashlib
import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from handsay.errors import InputError
from handsay.reading.example import Example
from handsay.recordings.recording import Recording
from handsay.store.database import Database
from handsay.teaching.limits import MOST_FRAMES, MOST_SIGNS, MOST_TAKES

FRAME = np.dtype(
    [("time", "<f8"), ("hands", "<f4", (2, 21, 3)), ("head", "<f4", 3), ("face", "<f4", (6, 2))]
)
"""One frame as it is stored. A change here needs a step in the schema's migrations."""


class ExampleTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Example]:
        with self._database.reading() as connection:
            rows = connection.execute("SELECT name, frames FROM examples ORDER BY id")
            return [Example(name, _unpacked(frames)) for name, frames in rows]

    def takes(self) -> dict[str, int]:
        """How many examples each sign has, by name in order."""
        with self._database.reading() as connection:
            return _takes(connection)

    def revision(self) -> tuple[int, int]:
        """Differs whenever the examples do, because an id is never used twice."""
        with self._database.reading() as connection:
            query = "SELECT (SELECT count(*) FROM examples), (SELECT max(id) FROM examples)"
            count, newest = connection.execute(query).fetchone()
        return count, newest or 0

    def add(self, examples: Sequence[Example]) -> int:
        """Adds all of them or none. Returns how many were not there already."""

        def insert(connection: sqlite3.Connection) -> int:
            added = connection.executemany(
                "INSERT OR IGNORE INTO examples (name, digest, frames) VALUES (?, ?, ?)",
                map(_row, examples),
            ).rowcount
            takes = _takes(connection)
            (size,) = connection.execute("SELECT total(length(frames)) FROM examples").fetchone()
            if len(takes) > MOST_SIGNS or size > MOST_FRAMES * FRAME.itemsize:
                raise InputError(
                    f"That would be over {MOST_SIGNS:,} taught signs, "
                    f"or {MOST_FRAMES:,} frames of examples. Remove some signs."
                )
            for name, count in takes.items():
                if count > MOST_TAKES:
                    raise InputError(
                        f"{name} would have {count} examples, and {MOST_TAKES} is the most. "
                        "Remove the sign to teach it afresh."
                    )
            return added

        return self._database.write(insert).result()

    def remove(self, names: Sequence[str]) -> None:
        """Removes all of them, or none if one was never taught."""

        def delete(connection: sqlite3.Connection) -> None:
            for name in dict.fromkeys(names):
                if not connection.execute("DELETE FROM examples WHERE name = ?", (name,)).rowcount:
                    raise InputError(f"No taught sign is called {name}. See `handsay signs list`.")

        self._database.write(delete).result()

    def discard(self, examples: Sequence[Example]) -> None:
        """Removes these examples, and leaves their signs' others."""
        statement, rows = "DELETE FROM examples WHERE name = ? AND digest = ?", map(_row, examples)
        keys = [row[:2] for row in rows]
        self._database.write(lambda link: link.executemany(statement, keys).rowcount).result()


def taught_in(folder: Path) -> list[Example]:
    """The examples in a data folder. One that does not exist is not created."""
    if not Database.exists_in(folder):
        return []
    with Database(folder) as database:
        return ExampleTable(database).all()


def _takes(connection: sqlite3.Connection) -> dict[str, int]:
    query = "SELECT name, count(*) FROM examples GROUP BY name ORDER BY name"
    return dict(connection.execute(query))


def _row(example: Example) -> tuple[str, bytes, bytes]:
    frames = np.empty(len(example.recording), FRAME)
    for name, array in vars(example.recording).items():
        frames[name] = array
    content = frames.tobytes()
    return example.name, hashlib.sha256(content).digest(), content


def _unpacked(content: bytes) -> Recording:
    frames = np.frombuffer(content, FRAME)
    return Recording(**{name: frames[name].copy() for name in FRAME.fields or ()})
