import errno
import multiprocessing
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from handsay.errors import HandsayError, PackError
from handsay.packs import AS_SHIPPED, Shelf
from handsay.packs.forms import load_pack, zipped
from handsay.packs.updates import KEPT, roll_back
from handsay.reading.spelling.speller import FEATURES, Speller
from handsay_training.packing import make_pack
from packs.making import archive, contents, flip_a_bit, snapshot

NAME = "alphabet-ase"
SHIPPED_VERSION = AS_SHIPPED.open(NAME).version


def version(shelf):
    return shelf.open(NAME, FEATURES).version


def test_each_install_and_rollback_changes_the_revision(shelf, install, data):
    seen = [(shelf.revision(), version(shelf))]
    for change in (lambda: install("2"), lambda: install("3"), lambda: roll_back(None, data)):
        change()
        assert shelf.revision() == shelf.revision() != seen[-1][0]
        seen.append((shelf.revision(), version(shelf)))
    assert [one for _, one in seen] == [SHIPPED_VERSION, "2", "3", "2"]
    roll_back(NAME, data)
    install("4")
    assert shelf.revision() != seen[1][0]


def test_damage_falls_back_a_version_at_a_time_and_is_reported(shelf, install):
    older, newer = install("2"), install("3")
    assert shelf.problems() == []
    flip_a_bit(newer)
    assert version(shelf) == "2"
    (problem,) = shelf.problems()
    assert str(newer) in problem
    assert f"{NAME} 2 is in use" in problem
    older.write_bytes(b"")
    assert (version(shelf), len(shelf.problems())) == (SHIPPED_VERSION, 2)
    install("3")
    assert (version(shelf), shelf.problems()) == ("3", [])
    assert len(list(newer.parent.iterdir())) == 1


def test_a_pack_left_from_an_older_release_is_passed_over(shelf, install):
    archive(install("2"), contents(features=FEATURES - 1))
    assert "another release" in shelf.problems()[0]
    assert version(shelf) == SHIPPED_VERSION


def test_a_language_whose_only_pack_is_damaged_is_named(shelf, install):
    flip_a_bit(install("2", name="alphabet-xyz"))
    assert not shelf.has("alphabet-xyz")
    with pytest.raises(PackError, match="models rollback alphabet-xyz"):
        shelf.open("alphabet-xyz", FEATURES)


def test_an_open_pack_outlives_its_file(shelf, install, data):
    install("2")
    pack = shelf.open(NAME, FEATURES)
    roll_back(NAME, data)
    assert not pack.folder.exists()
    assert "A" in Speller(pack).symbols


def test_only_the_last_few_versions_are_kept(shelf, install):
    install("other", "alphabet-rsl")
    for number in range(KEPT + 6):
        install(f"v{number}")
    kept = [f"v{KEPT + 5 - back}" for back in range(KEPT)]
    assert [pack.version for pack in shelf.usable(NAME)] == [*kept, SHIPPED_VERSION]
    assert shelf.open("alphabet-rsl").version == "other"


def test_installs_at_once_all_land_while_a_reader_reads(shelf, install):
    versions = list("abcd")
    with ThreadPoolExecutor(len(versions)) as pool:
        installs = [pool.submit(install, one) for one in versions]
        while not all(one.done() for one in installs):
            assert version(shelf) in (*versions, SHIPPED_VERSION)
            assert shelf.problems() == []
    assert all(one.result() for one in installs)
    assert sorted(pack.version for pack in shelf.usable(NAME)[:-1]) == versions


def test_a_full_disk_changes_nothing(shelf, install, data, monkeypatch):
    install("2")
    before, fsync = snapshot(data), os.fsync

    def full(descriptor):
        if not os.path.isdir(descriptor):  # noqa: PTH112
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(HandsayError, match="No space"):
        install("3")
    assert snapshot(data) == before


def killed_at(step, change):
    """Kills this process as it comes to its `step`th change to the disk."""
    steps = count(1)

    def watch(frame, event, function):
        changes = ("mkdir", "fsync", "replace", "rename", "unlink", "flush")
        if event == "c_call" and function.__name__ in changes and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(watch)
    change()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_any_step_leaves_the_old_or_the_new(install, data):
    for number in range(KEPT):
        install(f"old {number}")
    landed = set()
    for step in count(1):
        old, new = version(Shelf(data)), f"new {step}"
        child = multiprocessing.get_context("fork").Process(
            target=killed_at, args=(step, lambda new=new: install(new))
        )
        child.start()
        child.join()
        assert version(Shelf(data)) in (old, new)
        assert Shelf(data).problems() == []
        if child.exitcode != -signal.SIGKILL:
            break
        landed.add(version(Shelf(data)) == new)
    assert (child.exitcode, landed) == (0, {False, True})
    assert len(list((data / "packs").iterdir())) == KEPT


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.floats(0, 1), st.integers(0, 255), st.booleans())
def test_a_spoilt_file_is_refused_or_is_the_same_pack(tmp_path, share, byte, cut):
    terms = {"licence": "MIT", "commercial_use": True, "features": 1, "parameters": {"bar": 0.5}}
    pack = make_pack("tracker", {"hand.tflite": b"weights"}, version="2", **terms)
    content = zipped(pack)
    at = int(share * (len(content) - 1))
    file = tmp_path / "spoilt.pack"
    file.write_bytes(content[:at] + (b"" if cut else bytes([byte]) + content[at + 1 :]))
    try:
        read = load_pack(file).contents
    except PackError:
        return
    assert read == pack.contents
