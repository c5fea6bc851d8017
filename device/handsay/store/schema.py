"""The tables, and the steps that bring an older file up to date."""

import sqlite3

MIGRATIONS = [
    [
        """CREATE TABLE messages (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            sender TEXT NOT NULL, text TEXT NOT NULL, time REAL NOT NULL, tokens TEXT NOT NULL
        )""",
        """CREATE TABLE examples (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL, digest BLOB NOT NULL, frames BLOB NOT NULL,
            UNIQUE (name, digest)
        )""",
    ],
]
"""Step n takes the schema from version n to n + 1. A released step is never changed."""
VERSION = len(MIGRATIONS)


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """From `version`, inside the caller's transaction."""
    for step in MIGRATIONS[version:]:
        for statement in step:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {VERSION}")
