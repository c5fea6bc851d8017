"""The table of messages."""

import json
import sqlite3
from collections.abc import Sequence
from concurrent.futures import Future

from handsay.conversation.message import Message
from handsay.conversation.token_json import token_from_json, token_to_json
from handsay.store.database import Database

LARGEST_ID = 2**63 - 1


class MessageTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def last_id(self) -> int:
        """The highest id ever saved, even if its message is gone."""
        with self._database.reading() as connection:
            query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'messages'"
            return int(connection.execute(query).fetchone()[0])

    def add(self, messages: Sequence[Message]) -> Future[None]:
        """Adding a message again changes nothing, so a write in doubt can be repeated."""

        def insert(connection: sqlite3.Connection) -> None:
            connection.executemany(
                "INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?, ?)", map(_row, messages)
            )

        return self._database.write(insert)

    def page(self, limit: int, before: int | None, after: int | None) -> list[Message]:
        """The messages nearest to `after` if it is given, or else the newest, in any order."""
        order = "DESC" if after is None else "ASC"
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT id, sender, text, time, tokens FROM messages "
                f"WHERE id > ? AND id < ? ORDER BY id {order} LIMIT ?",
                (after or 0, LARGEST_ID if before is None else before, limit),
            ).fetchall()
        return [
            Message(key, sender, text, time, tuple(map(token_from_json, json.loads(tokens))))
            for key, sender, text, time, tokens in rows
        ]


def _row(message: Message) -> tuple[object, ...]:
    tokens = json.dumps([token_to_json(token) for token in message.tokens], ensure_ascii=False)
    return message.id, message.sender, message.text, message.time, tokens
