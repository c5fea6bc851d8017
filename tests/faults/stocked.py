"""A data folder with something in every table, ways to damage it, and a look at a daemon."""

import sqlite3
from contextlib import closing

from appliance.footage import circling
from appliance.rig import Client
from handsay.conversation.message import Message
from handsay.reading.example import Example
from handsay.store.database import FILE_NAME, Database
from handsay.store.devices import DeviceTable, Role
from handsay.store.examples import ExampleTable
from handsay.store.messages import MessageTable
from handsay.store.pages import PAGE_BYTES
from handsay.store.state import StateTable

MESSAGES = 600


def stock(folder, messages=MESSAGES):
    """The newest message is erased, so that only the counter knows its id."""
    texts = [f"Message {n} " + "ж" * (5000 if n % 97 == 5 else n % 50) for n in range(messages)]
    with Database(folder) as database:
        table, devices = MessageTable(database), DeviceTable(database)
        said = enumerate([*texts, "Erased"], 1)
        table.put([Message(n, "signer", text, 1.7e9 + n / 2) for n, text in said]).result()
        table.erase(messages + 1, messages + 1, 1).result()
        ExampleTable(database).add([Example("WHEEL", circling())])
        for number, name in enumerate(["Nurse", "Revoked", "Unused"]):
            devices.add_code(name.encode(), Role.PHONE, "boot", 1.5)
            if number < 2:
                devices.redeem(name.encode(), "boot", (0, 2), name, 5.0, bytes([number]))
        devices.remove(2)
        StateTable(database).put("colour", {"best": "green"}).result()
    return folder / FILE_NAME


def rows_in(connection):
    """Of every table but the counters."""
    query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return {
        name: set(connection.execute(f"SELECT * FROM {name}"))
        for (name,) in connection.execute(query).fetchall()
    }


def rows_at(path):
    with closing(sqlite3.connect(path)) as connection:
        return rows_in(connection)


def first_page_of(path, table):
    with closing(sqlite3.connect(path)) as connection:
        query = "SELECT rootpage FROM sqlite_schema WHERE name = ?"
        return connection.execute(query, (table,)).fetchone()[0]


def spoil(path, page):
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE_BYTES)
        file.write(b"\xa5" * PAGE_BYTES)


def part(daemon, name):
    return daemon.get("/api/health")["parts"][name]


def say(daemon, text):
    return Client(daemon.port).post("/api/messages", text=text)
