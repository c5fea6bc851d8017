import os
import shutil
import stat
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.footage import corners, spelled, write_video
from handsay.packs import AS_SHIPPED, Shelf
from handsay.recordings import editions, footage, identity
from handsay.recordings.cache import Cache
from handsay.recordings.footage import Library
from handsay.recordings.npz import read_recording, write_recording
from handsay.recordings.recording import Recording
from recordings.making import ffmpeg

CACHE = Path("data/handsay/cache")
PLENTY = 10**9


@pytest.fixture
def still(tmp_path, monkeypatch):
    """Twenty seconds in four whole pieces. There is nobody in it, so it is quick to track."""
    monkeypatch.setattr(footage, "PIECE_FRAMES", 50)
    return write_video(tmp_path / "still.mp4", [corners()] * 200)


def landmarks(path, packs=AS_SHIPPED, progress=lambda *_: None):
    with Library(Cache(CACHE.parent, PLENTY), packs).open(path, progress) as opened:
        return Recording.collect(opened.landmarks())


def test_every_command_uses_what_any_other_has_tracked(handsay, clip, tracked):
    commands = [["track", "--out", "out"], ["transcribe", "--format", "json"], ["search", "help"]]
    results = [handsay(*command, clip) for command in commands]
    assert len(tracked) == len(read_recording(Path("out/help.npz")))
    assert [handsay(*command, clip) for command in commands] == results
    assert len(tracked) == len(set(tracked))
    entries = {path: path.stat().st_mtime_ns for path in CACHE.iterdir()}
    assert [handsay(*command, clip, "--cache-mb", 0) for command in commands[1:]] == results[1:]
    assert {path: path.stat().st_mtime_ns for path in CACHE.iterdir()} == entries


def test_file_is_hashed_once_and_known_when_renamed_or_copied(still, tracked, monkeypatch):
    hashed, digest = [], identity.hashlib.file_digest
    monkeypatch.setattr(identity.hashlib, "file_digest", lambda *a: hashed.append(a) or digest(*a))
    landmarks(still)
    landmarks(still)
    assert len(hashed) == 1
    landmarks(Path(shutil.copy(still, "copy.mp4")))
    landmarks(still.rename("renamed.mov"))
    assert len(tracked) == 200


def test_change_is_noticed_even_with_the_same_size_and_date(handsay):
    def transcribe(word):
        arrays = {name: array[:100] for name, array in vars(spelled(word)).items()}
        np.savez("a.npz", **arrays)
        os.utime("a.npz", (1e9, 1e9))
        return Path("a.npz").stat().st_size, handsay("transcribe", "a.npz").out

    (size, text), other = transcribe("HI"), transcribe("OK")
    assert (text, other[0], other[1].upper()) == ("Hi.\n", size, "OK.\n")


def test_file_that_changes_while_it_is_read_is_not_remembered(still, tracked):
    original = still.read_bytes()
    landmarks(still, progress=lambda done, _: done == 1 and still.write_bytes(original))
    landmarks(still)
    assert len(tracked) == 400


def test_new_tracker_or_new_code_tracks_again(still, tracked, tmp_path, monkeypatch):
    landmarks(still)
    manifest = shutil.copytree(AS_SHIPPED.open("tracker").folder, tmp_path / "packs/tracker")
    landmarks(still, Shelf.over(tmp_path / "packs"))
    assert len(tracked) == 200
    manifest /= "manifest.json"
    manifest.write_text(manifest.read_text().replace('"parameters": {', '"parameters": {"new": 1,'))
    landmarks(still, Shelf.over(tmp_path / "packs"))
    assert len(tracked) == 400
    monkeypatch.setattr(editions, "SOURCE", shutil.copytree(editions.SOURCE, tmp_path / "source"))
    with (tmp_path / "source/vision/tracker.py").open("a") as file:
        file.write("\n")
    landmarks(still)
    assert len(tracked) == 600


def test_transcript_follows_the_vocabulary_file_and_taught_signs(handsay, clip):
    def transcribe(glosses):
        Path("list.txt").write_text(glosses)
        return handsay("transcribe", clip, "--vocabulary", "list.txt").out

    assert transcribe("HELP") == "Help.\n"
    assert "help" not in transcribe("MILK").lower()
    assert handsay("teach", "LIFT ME", clip).status == 0
    assert "lift me" in transcribe("MILK").lower()


def test_interrupted_run_resumes_and_reads_the_same(handsay, clip, tracked, monkeypatch):
    def interrupt(done, _):
        if done > 5:
            raise KeyboardInterrupt

    monkeypatch.setattr(footage, "PIECE_FRAMES", 35)
    path = ffmpeg("-stream_loop", 2, "-i", clip, "-c", "copy", "thrice.mp4")
    with pytest.raises(KeyboardInterrupt):
        landmarks(path, progress=interrupt)
    tracked.clear()
    resumed = handsay("transcribe", path).out
    assert tracked[0] == pytest.approx(69 / 15 - footage.RUN_UP_SECONDS, abs=0.1)
    times = landmarks(path).time
    assert resumed == handsay("transcribe", path, "--cache-mb", 0).out
    assert "help" in resumed.lower()
    assert times.tolist() == tracked[-len(times) :]
    assert times[0] == 0


def test_any_damaged_entry_is_made_again(still):
    whole = landmarks(still)
    entries = sorted(CACHE.iterdir())
    harms = [lambda b: b[:-9], lambda b: b"", lambda b: b[:99] + b"!" + b[100:]]
    harms += [lambda b: entries[0].read_bytes()] * 3
    for entry, harm in zip(entries, harms, strict=True):
        entry.write_bytes(harm(entry.read_bytes()))
        np.testing.assert_equal(vars(landmarks(still)), vars(whole))


@pytest.mark.parametrize("trouble", ["a file", "full", "nearly full", "read-only"])
def test_unusable_folder_costs_only_a_warning(handsay, monkeypatch, trouble):
    def refuse(*_, **__):
        number = {"full": 28, "read-only": 30}[trouble]
        raise OSError(number, os.strerror(number))

    for word in ("HI", "BOB"):
        write_recording(Path(f"{word}.npz"), spelled(word))
    if trouble == "a file":
        CACHE.parent.mkdir(parents=True)
        CACHE.write_text("mine")
    elif trouble == "nearly full":
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(total=1e10, free=1e8))
    else:
        monkeypatch.setattr(Path, "replace" if trouble == "full" else "mkdir", refuse)
    result = handsay("transcribe", "HI.npz", "BOB.npz", "--jobs", 2)
    assert (result.status, result.out, result.err.count("\n")) == (0, "Hi.\nBob.\n", 1)
    assert "Cannot write to" in result.err
    assert not list(CACHE.glob("*"))


def test_cache_is_private_and_holds_no_picture(handsay, clip):
    handsay("search", "help", clip)
    for path in (CACHE.parent, CACHE, *CACHE.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    assert sum(path.stat().st_size for path in CACHE.iterdir()) < 640 * 480 / 4


@given(st.lists(st.integers(0, 60_000), max_size=30), st.integers(1, 300_000))
def test_cache_ends_within_its_limit_and_touches_nothing_else(sizes, limit):
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "cache")).mkdir()
        (folder / "mine.txt").write_bytes(bytes(400_000))
        with Cache(folder.parent, limit) as cache:
            for key, size in enumerate(sizes):
                cache.put(key, {"a": np.full(size, key, np.uint8)})
        for key, size in enumerate(sizes):
            assert cache.get(key) is None or cache.get(key)["a"].tobytes() == bytes([key]) * size
        assert 0 <= sum(path.stat().st_size for path in folder.iterdir()) - 400_000 <= limit


def test_entry_in_use_outlives_the_others(tmp_path):
    with Cache(tmp_path, 100_000) as cache:
        for key in range(3):
            cache.put(key, {"a": np.zeros(30_000, np.uint8)})
        for path in (tmp_path / "cache").iterdir():
            os.utime(path, (1e9, 1e9))
        cache.get(0)
        for key in (3, 4):
            cache.put(key, {"a": np.zeros(30_000, np.uint8)})
    assert [key for key in range(5) if cache.get(key)] == [0, 3, 4]
