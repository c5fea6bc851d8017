import signal
from pathlib import Path

import pytest

from appliance.footage import spelled
from appliance.running import eventually, request
from handsay.recordings.npz import write_recording


def test_recording_plays_once_and_its_message_survives_a_kill(handsay, daemon, tmp_path):
    write_recording(Path("hi.npz"), spelled("HI"))
    running = daemon("--source", "hi.npz")
    (message,) = eventually(running.messages)
    assert (message["sender"], message["text"], message["saved"]) == ("signer", "Hi.", True)
    eventually(lambda: "Finished" in running.get("/api/health")["parts"]["camera"]["detail"])
    assert running.get("/api/health")["ok"]

    second = handsay("run", "--source", "demo", "--port", 0)
    assert (second.status, "already running" in second.err) == (1, True)

    running.stop(signal.SIGKILL)
    assert daemon("--source", "demo").messages() == [message]
    assert {path.name for path in (tmp_path / "data/handsay").iterdir()} == {
        "handsay.sqlite3",
        "daemon.lock",
    }


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_daemon_stops_cleanly_with_pages_open(daemon, stop):
    running = daemon("--source", "demo")
    streams = [request(running.port, path) for path in ("/api/events", "/api/preview")]
    assert all(stream.readline() for stream in streams)
    assert running.stop(stop) == (0, "")
