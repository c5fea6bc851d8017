import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from appliance.rig import Client
from appliance.running import HANDSAY, eventually
from faults.stocked import part, rows_at, say, spoil, stock
from handsay.store.database import FILE_NAME


def cut_short(path):
    """The files as they are if the power fails while every message is being rewritten."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA cache_size = 1")
        connection.execute("UPDATE messages SET name = 'Never committed'")
        files = {each: each.read_bytes() for each in path.parent.iterdir()}
    for each, content in files.items():
        each.write_bytes(content)


def assert_serves_and_recovers(running, card, fault, earlier):
    eventually(lambda: fault in part(running, "database")["detail"])
    assert not part(running, "database")["ok"]
    assert [message["name"] for message in running.messages()] == [""] * earlier
    assert not say(running, "Good morning")["saved"]
    desk = Client(running.port)
    desk.post("/api/controls/call")
    (alert,) = eventually(lambda: desk.state("alerts")["alerts"])
    assert not alert["saved"]

    card.mend()
    eventually(lambda: all(message["saved"] for message in running.messages()))
    eventually(lambda: desk.state("alerts")["alerts"][0]["saved"])
    eventually(lambda: part(running, "store")["ok"])
    assert "can be saved" not in part(running, "database")["detail"]
    shown = {(message["id"], message["text"]) for message in running.messages()}
    assert "Traceback" not in running.stop(signal.SIGKILL)[1]
    copy = shutil.copy(card.from_outside / "data" / FILE_NAME, "copy")
    assert {(row[0], row[2]) for row in rows_at(copy)["messages"]} == shown
    assert "Never committed" not in str(rows_at(copy)["messages"])


@pytest.mark.parametrize(
    ("fault", "data"),
    [
        ("full", "none"),
        ("full", "sound"),
        ("full", "damaged"),
        ("read-only", "none"),
        ("read-only", "sound"),
        ("read-only", "cut short"),
    ],
)
def test_daemon_starts_on_a_failing_disk_and_recovers_alone(
    daemon, card, empty_room, tmp_path, fault, data
):
    if data != "none":
        path = stock(tmp_path / "made", 90)
        if data == "damaged":
            spoil(path, 1)
        elif data == "cut short":
            cut_short(path)
        shutil.copytree(path.parent, card.from_outside / "data")
    card.fail(fault)
    running = daemon("--source", empty_room, "--data-dir", card.path / "data", within=card.within)
    assert_serves_and_recovers(running, card, fault, 0 if data == "none" else 90)


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_disk_that_fails_later_is_reported_before_anything_is_lost(daemon, card, empty_room, fault):
    running = daemon("--source", empty_room, "--data-dir", card.path / "data", within=card.within)
    assert say(running, "Before")["saved"]
    card.fail(fault)
    assert_serves_and_recovers(running, card, fault, 1)


def test_full_disk_is_backed_up_from_but_not_restored_to(card, tmp_path):
    shutil.copytree(stock(tmp_path / "made").parent, card.from_outside / "data")
    card.fail("full")

    def run(command):
        arguments = [command, tmp_path / "b.zip", "--data-dir", card.path / "data"]
        return subprocess.run([*card.within, HANDSAY, *arguments], capture_output=True, text=True)

    assert "Messages: 600." in run("backup").stdout
    assert "The disk is full" in run("restore").stderr
    kept = (card.from_outside / "data" / FILE_NAME).read_bytes()
    assert kept == (tmp_path / "made" / FILE_NAME).read_bytes()


def test_idle_daemon_writes_nothing(daemon, cameras, tmp_path):
    def written():
        stamps = {path: path.stat().st_ctime_ns for path in (tmp_path / "data").rglob("*")}
        counts = Path(f"/proc/{running.process.pid}/io").read_text().splitlines()
        return stamps, [line for line in counts if line.startswith("write_bytes")]

    cameras.plug(desk=0)
    running = daemon("--source", "webcam")
    say(running, "One")
    page = Client(running.port).events()
    next(page)
    eventually(lambda: running.get("/api/health")["frames"] > 5)
    before = written()
    time.sleep(3)
    assert written() == before
