"""The tables of paired devices and of pairing codes. Both hold only hashes of their secrets."""

import sqlite3
from dataclasses import dataclass
from enum import StrEnum

from handsay.errors import ConflictError
from handsay.store.database import Database

MOST_DEVICES = 100
MOST_CODES = 20
"""Waiting to be used. A further one takes the place of the oldest."""


class Role(StrEnum):
    PHONE = "phone"
    DESK = "desk"


@dataclass(frozen=True)
class Device:
    id: int
    name: str
    role: Role
    time: float
    """When it was paired, in seconds since 1970."""


class DeviceTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def by_digest(self) -> dict[bytes, Device]:
        with self._database.reading() as connection:
            rows = connection.execute("SELECT digest, id, name, role, time FROM devices")
            return {row[0]: Device(row[1], row[2], Role(row[3]), row[4]) for row in rows}

    def remove(self, device_id: int) -> None:
        statement = "DELETE FROM devices WHERE id = ?"
        self._database.write(lambda link: link.execute(statement, (device_id,)).rowcount).result()

    def add_code(self, digest: bytes, role: Role, boot: str, made: float) -> None:
        def insert(connection: sqlite3.Connection) -> None:
            row = connection.execute(
                "INSERT INTO codes VALUES (?, ?, ?, ?)", (digest, role.value, boot, made)
            ).lastrowid
            connection.execute("DELETE FROM codes WHERE rowid <= ? - ?", (row, MOST_CODES))

        self._database.write(insert).result()

    def redeem(
        self,
        code: bytes,
        boot: str,
        made: tuple[float, float],
        name: str,
        now: float,
        digest: bytes,
    ) -> Role | None:
        """Turns a code, if it was made in this boot and this range of times, into a device."""

        def exchange(connection: sqlite3.Connection) -> Role | None:
            row = connection.execute(
                "SELECT role FROM codes WHERE digest = ? AND boot = ? AND made BETWEEN ? AND ?",
                (code, boot, *made),
            ).fetchone()
            if row is None:
                return None
            if connection.execute("SELECT count(*) FROM devices").fetchone()[0] >= MOST_DEVICES:
                raise ConflictError(f"{MOST_DEVICES} devices are paired already. Remove one.")
            connection.execute("DELETE FROM codes WHERE digest = ?", (code,))
            connection.execute(
                "INSERT INTO devices (name, role, time, digest) VALUES (?, ?, ?, ?)",
                (name, row[0], now, digest),
            )
            return Role(row[0])

        return self._database.write(exchange).result()
