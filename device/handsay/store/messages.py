"""The table of messages."""

import json
import sqlite3
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from handsay.conversation.message import Message
from handsay.conversation.token_json import token_from_json, token_to_json
from handsay.store.database import Database
from handsay.store.folder import discard_damaged
from handsay.store.schema import fold

COLUMNS = "id, sender, text, time, tokens, name, retracted, seen_by, key"


class MessageTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def last_id(self) -> int:
        """The highest id ever saved, even if its message is gone."""
        return self._number("SELECT max(seq) FROM sqlite_sequence WHERE name = 'messages'")

    def newest_between(self, earliest: float, latest: float, upto: int) -> int:
        """The highest id, up to `upto`, whose time is in this range, or 0."""
        query = "SELECT max(id) FROM messages WHERE id <= ? AND time BETWEEN ? AND ?"
        return self._number(query, upto, earliest, latest)

    def put(self, messages: Sequence[Message]) -> Future[None]:
        """Adds or replaces, so a write in doubt can be repeated."""

        def insert(connection: sqlite3.Connection) -> None:
            connection.executemany(
                f"REPLACE INTO messages ({COLUMNS}, folded) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                map(_row, messages),
            )

        return self._database.write(insert)

    def erase(self, first: int, last: int, most: int) -> Future[int]:
        """Up to `most` of the messages with ids in this range. Gives how many went."""
        chosen = "SELECT id FROM messages WHERE id BETWEEN ? AND ? LIMIT ?"
        statement = f"DELETE FROM messages WHERE id IN ({chosen})"

        def delete(connection: sqlite3.Connection) -> int:
            discard_damaged(self._database.path.parent)
            return connection.execute(statement, (first, last, most)).rowcount

        return self._database.write(delete)

    def page(self, limit: int, after: int, before: int, newest: bool, text: str) -> list[Message]:
        """Oldest first: the newest or the oldest `limit` of those in range that hold `text`."""
        chosen = (
            "SELECT id FROM messages INDEXED BY searched "
            "WHERE id > ? AND id < ? AND instr(folded, ?) "
            f"ORDER BY id {'DESC' if newest else 'ASC'} LIMIT ?"
        )
        with self._database.reading() as connection:
            rows = connection.execute(
                f"SELECT {COLUMNS} FROM messages WHERE id IN ({chosen}) ORDER BY id",
                (after, before, fold(text), limit),
            ).fetchall()
        return list(map(_message, rows))

    def _number(self, query: str, *parameters: float) -> int:
        with self._database.reading() as connection:
            return int(connection.execute(query, parameters).fetchone()[0] or 0)


def _row(message: Message) -> tuple[object, ...]:
    tokens = json.dumps([token_to_json(token) for token in message.tokens], ensure_ascii=False)
    return (
        *(message.id, message.sender, message.text, message.time, tokens, message.name),
        *(message.retracted, json.dumps(message.seen_by), message.key, fold(message.text)),
    )


def _message(row: Sequence[Any]) -> Message:
    number, sender, text, time, tokens, name, retracted, seen_by, key = row
    try:
        signed, seen = tuple(map(token_from_json, json.loads(tokens))), tuple(json.loads(seen_by))
    except (ValueError, TypeError, KeyError):  # Damage that SQLite cannot see. The text remains.
        signed, seen = (), ()
    return Message(number, sender, text, time, signed, name, bool(retracted), seen, key)
