"""The tables, and the steps that bring an older file up to date."""

import sqlite3
import unicodedata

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
    [
        "ALTER TABLE messages ADD COLUMN name TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE messages ADD COLUMN retracted INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE messages ADD COLUMN seen_by TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE messages ADD COLUMN key TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE messages ADD COLUMN folded TEXT NOT NULL DEFAULT ''",
        "UPDATE messages SET folded = fold(text)",
        # A search scans this, a tenth of the table. A full-text index would keep erased words.
        "CREATE INDEX searched ON messages (id, folded)",
        """CREATE TABLE devices (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL, role TEXT NOT NULL, time REAL NOT NULL, digest BLOB NOT NULL
        )""",
        """CREATE TABLE codes (
            digest BLOB PRIMARY KEY, role TEXT NOT NULL, boot TEXT NOT NULL, made REAL NOT NULL
        )""",
        "CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ],
]
"""Step n takes the schema from version n to n + 1. A released step is never changed."""
VERSION = len(MIGRATIONS)


def fold(text: str) -> str:
    """The form in which text is searched, whatever its case or its keyboard's apostrophe."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """From `version`, inside the caller's transaction."""
    connection.create_function("fold", 1, fold)
    for step in MIGRATIONS[version:]:
        for statement in step:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {VERSION}")
