import json
import os
import sqlite3
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from faults.stocked import MESSAGES, part, rows_at, say, spoil, stock
from handsay.access.certificate import own_certificate
from handsay.packs import Shelf
from handsay.packs.forms import save_pack
from handsay.store.backup import MANIFEST
from handsay.store.database import FILE_NAME, Database
from handsay.store.messages import MessageTable

PACK = "packs/3-alphabet-rsl.pack"


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in paths
        if path.name != "daemon.lock"
    }


@pytest.fixture
def backup(handsay):
    stock(Path("old"))
    own_certificate(Path("old"))
    Path("old/packs").mkdir()
    save_pack(Shelf().open("alphabet-rsl"), Path("old", PACK))
    result = handsay("backup", "b.zip", "--data-dir", "old")
    assert "Messages: 600. Taught signs: 1. Paired devices: 1. Installed packs: 1." in result.out
    return Path("b.zip")


def rewritten(backup, changes):
    with zipfile.ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | changes
    with zipfile.ZipFile("changed.zip", "w") as archive:
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)
    return Path("changed.zip")


def test_everything_moves_to_a_new_box_and_stays_private(handsay, backup):
    assert handsay("restore", backup, "--data-dir", "new").status == 0
    old, new = files_in("old"), files_in("new")
    assert new.keys() == {FILE_NAME, "certificate.pem", PACK}
    assert (new[PACK], new["certificate.pem"]) == (old[PACK], old["certificate.pem"])
    assert rows_at(Path("new", FILE_NAME)) == rows_at(Path("old", FILE_NAME))
    for path in backup, Path("new"), *(Path("new", name) for name in new):
        assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("damaged", [False, True])
def test_what_a_restore_replaces_is_set_aside_and_ids_go_on(handsay, backup, damaged):
    path = stock(Path("new"), 2 * MESSAGES)
    own_certificate(Path("new"))
    Path("new/packs").mkdir()
    Path("new/packs/9-tracker.pack").write_bytes(b"newer")
    if damaged:
        spoil(path, 1)
    before = files_in("new")
    assert "set-aside/1-before-restore" in handsay("restore", backup, "--data-dir", "new").out
    assert files_in("new/set-aside/1-before-restore") == before
    assert rows_at(path) == rows_at(Path("old", FILE_NAME))
    assert list(files_in("new/packs")) == [Path(PACK).name]
    with Database(Path("new")) as database:
        assert MessageTable(database).last_id() == 2 * MESSAGES + 1


def test_restore_under_sudo_leaves_the_files_to_the_folders_owner(handsay, backup):
    owner = 4321 if os.geteuid() == 0 else os.geteuid()
    stock(Path("new"), 1)
    for path in "new", Path("new", FILE_NAME):
        os.chown(path, owner, -1)
    handsay("restore", backup, "--data-dir", "new")
    assert {path.stat().st_uid for path in Path("new").rglob("*")} == {owner}


def test_bad_backup_is_refused_with_nothing_changed(handsay, backup):
    def refused(path, complaint):
        result = handsay("restore", path, "--data-dir", "new")
        assert (result.status, result.err.count("\n")) == (1, 1)
        assert complaint in result.err
        assert files_in("new") == before

    stock(Path("new"), 3)
    before, whole = files_in("new"), backup.read_bytes()
    for content in whole[:-1], whole[: len(whole) // 2], whole[:999] + b"?" + whole[1000:], b"Milk":
        Path("bad.zip").write_bytes(content)
        refused("bad.zip", "cut short or damaged")
    refused("missing.zip", "Cannot read")
    refused(Path("old", PACK), "not a backup")
    refused(rewritten(backup, {PACK: None}), "damaged")
    refused(rewritten(backup, {MANIFEST: json.dumps({"format": 2})}), "newer handsay")
    outside = {MANIFEST: json.dumps({"format": 1, "files": [FILE_NAME, "../out"]}), "../out": "x"}
    refused(rewritten(backup, outside | {PACK: None, "certificate.pem": None}), "not a backup")
    refused(rewritten(backup, {FILE_NAME: b""}), "is damaged")

    database = Path("old", FILE_NAME)
    spoil(database, 2)
    refused(rewritten(backup, {FILE_NAME: database.read_bytes()}), "is damaged")
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    refused(rewritten(backup, {FILE_NAME: database.read_bytes()}), "newer handsay")


def test_backup_replaces_only_a_backup(handsay, backup):
    before = files_in("old")
    assert "not a backup" in handsay("backup", Path("old", FILE_NAME), "--data-dir", "old").err
    assert "no data" in handsay("backup", backup, "--data-dir", "nowhere").err
    assert handsay("backup", backup, "--data-dir", "old").status == 0
    assert files_in("old") == before


def test_backup_of_a_damaged_database_has_all_that_can_be_read(handsay, backup):
    rows = rows_at(Path("old", FILE_NAME))
    spoil(Path("old", FILE_NAME), 1)
    assert "not sound" in handsay("backup", backup, "--data-dir", "old").err
    handsay("restore", backup, "--data-dir", "new")
    assert rows_at(Path("new", FILE_NAME)) == rows


def test_running_daemon_is_backed_up_consistently_and_not_restored_under(
    handsay, daemon, empty_room
):
    running, saved = daemon("--source", empty_room), []

    def talk():
        for number in range(100):
            if say(running, f"Number {number}")["saved"]:
                saved.append(number)

    talking = threading.Thread(target=talk)
    talking.start()
    while True:
        acknowledged = len(saved)
        assert handsay("backup", "b.zip").status == 0
        assert handsay("restore", "b.zip", "--data-dir", "new").status == 0
        ids = sorted(row[0] for row in rows_at(Path("new", FILE_NAME))["messages"])
        assert ids == list(range(1, len(ids) + 1))
        assert len(ids) >= acknowledged
        if not talking.is_alive():
            break
    assert "systemctl stop handsay" in handsay("restore", "b.zip").err
    assert part(running, "database")["ok"]
