import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from appliance.footage import joined, nobody, spelled, write_video
from appliance.running import HANDSAY
from handsay.avatar.demo import WORDS, DemoSigner
from handsay.recordings.npz import read_recording, write_recording
from handsay.stages import open_reader, open_tracker, read_whole


@pytest.fixture(scope="module")
def hi_video(tmp_path_factory):
    pictures = (frame.pixels for frame in DemoSigner.spelling(["HI"]).film(3.5, 1 / 15))
    return write_video(tmp_path_factory.mktemp("video") / "hi.mp4", pictures, rate=15)


def test_drawn_signers_words_are_read_from_its_pixels():
    signer, tracker = DemoSigner.spelling(), open_tracker()
    seen = [tracker.track(frame) for frame in signer.film(signer.choreography.seconds, 1 / 12)]
    messages = read_whole(seen, open_reader())
    assert [[(t.label, t.sure) for t in tokens] for tokens in messages] == [
        [(word, True)] for word in WORDS
    ]
    head = signer.choreography.at(0).head
    np.testing.assert_allclose([landmarks.head for landmarks in seen[3:]] - head, 0, atol=0.04)


def test_video_and_its_recording_give_the_same_json(handsay, hi_video, tmp_path):
    assert handsay("track", hi_video, "--out", "a/b").out == "a/b/hi.npz\n"
    assert len(read_recording(Path("a/b/hi.npz"))) == 53
    result = handsay("transcribe", hi_video, "--format", "json", "a/b/hi.npz")
    video, recording = map(json.loads, result.out.splitlines())
    assert (result.status, result.err) == (0, "")
    assert video == recording | {"input": str(hi_video)}
    (token,) = video["tokens"]
    assert (video["text"], token["kind"], token["label"]) == ("Hi.", "spelled", "HI")
    assert " ".join(token) == "kind label start end confidence sure alternatives head_shake"
    assert [path.name for path in (tmp_path / "data/handsay").iterdir()] == ["cache"]


def test_text_is_one_line_an_input_and_a_bad_one_does_not_stop_the_rest(handsay):
    write_recording(Path("two.npz"), joined(spelled("HI"), spelled("FRIEND")))
    write_recording(Path("none.npz"), nobody(1))
    result = handsay("transcribe", "two.npz", "absent.mp4", "none.npz", "two.npz")
    assert (result.status, result.out) == (1, "Hi. Friend.\n\nHi. Friend.\n")
    assert result.err == "handsay: Cannot read absent.mp4: No such file or directory.\n"


def test_mode_comes_from_the_settings_or_the_option(handsay):
    write_recording(Path("v.npz"), spelled("V"))
    Path("box.toml").write_text('[reading]\nmode = "digits"')

    def label(*options):
        result = handsay(
            "transcribe", "v.npz", "--config", "box.toml", "--format", "json", *options
        )
        return json.loads(result.out)["tokens"][0]["label"]

    assert (label(), label("--mode", "letters")) == ("2", "V")


def test_unknown_language_is_answered_with_the_packs_there_are(handsay):
    result = handsay("transcribe", "a.mp4", "--language", "asl")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert "ase, rsl" in result.err


def test_two_videos_with_one_stem_do_not_overwrite_each_other(handsay):
    for folder, seconds in (("a", 1), ("b", 2)):
        Path(folder).mkdir()
        write_recording(Path(folder, "clip.npz"), nobody(seconds))
    result = handsay("track", "a/clip.npz", "b/clip.npz", "--out", "out")
    assert (result.status, len(read_recording(Path("out/clip.npz")))) == (1, 30)
    assert "b/clip.npz" in result.err


@pytest.mark.parametrize(
    "command",
    [
        ["transcribe"],
        ["track", "--out", "out"],
        ["teach", "A"],
        ["run", "--port", "0", "--phone-port", "0", "--source"],
    ],
)
def test_unusable_file_gets_one_line_that_names_it(handsay, command, hi_video):
    Path("empty.mp4").touch()
    Path("notes.txt").write_text("Not a video.\n" * 500)
    Path("text.npz").write_text("Not a recording.")
    Path("text.jpg").write_text("Not a photo.")
    Path("cut.mp4").write_bytes(hi_video.read_bytes()[:2000])
    Path("folder").mkdir()
    os.mkfifo("pipe")
    for name in ["absent.mp4", "two\nlines", *sorted(map(str, Path().iterdir()))]:
        result = handsay(*command, name)
        assert (result.status, result.out, result.err.count("\n")) == (1, "", 1), name
        assert name.split()[0] in result.err


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        ("transcribe a.npz --language xx", 1, "xx"),
        ("transcribe a.npz --config absent.toml", 1, "absent.toml"),
        ("transcribe a.npz --data-dir a.npz", 1, "a.npz"),
        ("transcribe a.npz --mode fast", 2, "'auto'"),
        ("transcribe a.npz --fast", 2, "--fast"),
        ("track a.npz --out a.npz", 1, "a.npz"),
        ("run --port 70000", 2, "65535"),
        ("run --phone-port -1", 2, "--phone-port"),
    ],
)
def test_wrong_option_gets_one_line(handsay, arguments, status, complaint):
    write_recording(Path("a.npz"), nobody(1))
    result = handsay(*arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (status, "", 1)
    assert complaint in result.err


def test_busy_port_gets_one_line(handsay):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        result = handsay("run", "--source", "demo", "--port", port, "--phone-port", 0)
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert f"Port {port} is already in use" in result.err


def test_bench_prices_every_stage(handsay, hi_video):
    rows = [line.split() for line in handsay("bench", hi_video).out.splitlines()[2:-1]]
    means = {row[0]: float(row[1]) for row in rows}
    assert list(means) == ["vision", "body", "reading", "language", "total"]
    assert means.pop("total") == pytest.approx(sum(means.values()), abs=0.03)


def test_compose_takes_arguments_or_lines_as_windows_saves_them(handsay):
    assert handsay("compose", "me not", "UNDERSTAND").out == "I don't understand.\n"
    lines = "\ufeffYOU NAME WHAT\r\n\r\nME NOT UNDERSTAND".encode()
    result = subprocess.run([HANDSAY, "compose"], input=lines, capture_output=True, check=True)
    assert result.stdout == b"What is your name?\n\nI don't understand.\n"


def test_libraries_say_nothing_and_a_closed_pipe_is_no_error(hi_video):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [HANDSAY, "transcribe", hi_video], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (result.returncode, result.stderr) == (128 + signal.SIGPIPE, b"")


def test_ctrl_c_leaves_no_traceback():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([HANDSAY, "compose"], bufsize=0, **pipes) as process:
        process.stdin.write(b"HELLO\n")
        assert process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


def test_progress_is_drawn_on_a_terminal(hi_video, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    ours, theirs = os.openpty()
    command = [HANDSAY, "transcribe", hi_video.name]
    with subprocess.Popen(
        command, cwd=hi_video.parent, stdout=subprocess.PIPE, stderr=theirs
    ) as process:
        os.close(theirs)
        drawn = b""
        with contextlib.suppress(OSError):  # How Linux says that the other end has closed.
            while part := os.read(ours, 4096):
                drawn += part
        assert process.stdout.read() == b"Hi.\n"
    os.close(ours)
    assert b"hi.mp4" in drawn
    assert b"%" in drawn


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", HANDSAY, "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"numpy", "cv2", "av", "flask", "pydantic", "rich"}
