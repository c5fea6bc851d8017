import gc
import logging
import multiprocessing
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from appliance.running import HANDSAY, PATIENCE_SECONDS, eventually
from handsay.errors import InputError, PackError
from handsay.recordings.parallel import results_for
from recordings.making import ffmpeg


def run(names, work, jobs=2):
    return list(results_for(names, work, lambda *_: None, jobs))


def test_files_are_worked_on_together_and_answered_in_order():
    def work(name, progress):
        progress(0, 1)
        Path(name).touch()
        eventually(Path("b" if name == "a" else name).exists)
        return name, os.getpid()

    names, processes = zip(*run("abc", work), strict=True)
    assert names == ("a", "b", "c")
    assert len({os.getpid(), *processes}) == 4


def test_quick_answer_starts_no_process():
    assert run("abc", lambda name, progress: os.getpid()) == [os.getpid()] * 3


def test_bad_or_crashing_file_harms_no_other(caplog):
    def work(name, progress):
        progress(0, 1)
        logging.getLogger("handsay.test").warning("Said once.")
        if name == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if name == "bad":
            raise InputError("It is bad.")
        return name

    crash, bad, good = run(["crash", "bad", "good"], work)
    assert (type(crash), str(bad), good) == (InputError, "It is bad.", "good")
    assert "crash was cut short" in str(crash)
    assert caplog.messages == ["Said once."]


def test_worker_leaves_alone_the_garbage_that_it_was_born_with():
    class Scaler:
        def __del__(self):
            freed_by.append(os.getpid())

    def work(name, progress):
        garbage = Scaler()
        garbage.cycle = garbage
        del garbage
        progress(0, 1)
        gc.collect()
        return freed_by.count(os.getpid())

    freed_by = []
    assert run("ab", work) == [1, 1]


def test_failure_that_is_no_files_fault_stops_every_worker():
    def work(name, progress):
        progress(0, 1)
        if name == "b":
            raise PackError("No tracker.")
        time.sleep(PATIENCE_SECONDS)
        Path("finished").touch()

    with pytest.raises(PackError):
        run("abc", work)
    assert not multiprocessing.active_children()
    assert not Path("finished").exists()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopped_command_leaves_its_progress_and_no_worker_or_partial_file(stop):
    ffmpeg("-f", "lavfi", "-i", "color=gray:32x32:d=10", "short.mp4")
    for name, loops in (("a.mp4", 300), ("b.mp4", 301)):
        ffmpeg("-stream_loop", loops, "-i", "short.mp4", "-c", "copy", name)
    command = [HANDSAY, "track", "a.mp4", "b.mp4", "--out", "out", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        eventually(lambda: len(list(Path("data/handsay/cache").glob("*"))) > 4)
        # Ctrl-C reaches the workers too.
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        assert process.communicate(timeout=PATIENCE_SECONDS)[1] == b""  # All have closed it.
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert not list(Path("out").iterdir())
