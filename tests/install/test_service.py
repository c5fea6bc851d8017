import os
import re
import shutil
import signal
import socket
import subprocess
import tomllib
from dataclasses import asdict

import pytest

from handsay.settings import Settings, load_settings
from handsay.watchdog import Watchdog
from install.throwaway import CHECKOUT

UNITS = CHECKOUT / "systemd"
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")


def analyse(*arguments):
    return subprocess.run(["systemd-analyze", *arguments], capture_output=True, text=True)


@needs_systemd
@pytest.mark.parametrize("name", ["handsay.service", "handsay-kiosk.service"])
def test_systemd_finds_nothing_wrong_with_a_unit(name, tmp_path):
    # The program must exist, and is not installed here.
    unit = re.sub(r"(?m)^ExecStart=\S+", "ExecStart=/bin/true", (UNITS / name).read_text())
    (tmp_path / name).write_text(unit)
    result = analyse("verify", "--man=no", "--recursive-errors=no", tmp_path / name)
    assert (result.returncode, result.stderr) == (0, "")


@needs_systemd
def test_the_sandbox_scores_three_or_better():
    report = analyse("security", "--offline=true", UNITS / "handsay.service").stdout
    assert float(re.search(r"Overall exposure level for \S+ ([\d.]+)", report)[1]) <= 3.0


def test_the_settings_file_changes_nothing_until_it_is_edited():
    assert load_settings(UNITS / "settings.toml") == Settings()


def test_the_settings_file_shows_every_setting_with_a_valid_value(tmp_path):
    text = re.sub(r"(?m)^#(?=\w)", "", (UNITS / "settings.toml").read_text())
    shown, defaults = tomllib.loads(text), asdict(Settings())
    assert {name: set(keys) for name, keys in shown.items()} == {
        name: set(keys) for name, keys in defaults.items()
    }
    for section, keys in shown.items():
        for key, value in keys.items():
            is_example = key == "name" or defaults[section][key] in ("", (), None)
            assert is_example or value == defaults[section][key], key
    (tmp_path / "all.toml").write_text(text)
    assert load_settings(tmp_path / "all.toml").lights.relay_pin


@pytest.fixture
def manager(monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind("")  # The kernel picks an abstract address.
        monkeypatch.setenv("NOTIFY_SOCKET", "@" + manager.getsockname()[1:].decode())
        monkeypatch.setenv("WATCHDOG_USEC", "2000000")
        yield manager


def waiting(manager):
    heard = []
    try:
        while True:
            heard.append(manager.recv(100, socket.MSG_DONTWAIT))
    except BlockingIOError:
        return heard


def test_a_fast_loop_feeds_the_watchdog_a_few_times_in_each_timeout(manager, clock):
    watchdog = Watchdog(clock)
    for _ in range(64):
        watchdog.feed()
        clock.sleep(1 / 32)
    assert waiting(manager) == [b"WATCHDOG=1"] * 4


def test_a_manager_that_is_deaf_or_gone_does_not_hold_up_the_loop(manager, clock):
    watchdog = Watchdog(clock)
    for _ in range(2000):
        watchdog.feed()
        clock.sleep(1)
    assert 0 < len(waiting(manager)) < 2000
    watchdog.feed()
    assert waiting(manager) == [b"WATCHDOG=1"]
    manager.close()
    watchdog.stopping()


def test_the_daemon_says_it_is_ready_feeds_with_no_camera_and_says_it_stops(manager, daemon):
    box = daemon("--source", "webcam:99")
    manager.settimeout(60)
    assert [manager.recv(100) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
    assert box.get("/api/health")["frames"] == 0
    box.process.send_signal(signal.SIGTERM)
    while (state := manager.recv(100)) == b"WATCHDOG=1":
        pass
    assert state == b"STOPPING=1"
    box.process.communicate(timeout=60)
    assert box.process.returncode == 0


@pytest.mark.parametrize(
    ("listening", "streaming", "restarted"),
    [("LISTEN", "uid:{uid} ino:1", False), ("LISTEN", "uid:{uid}9 ino:1", True), ("", "", False)],
)
def test_the_kiosk_ends_a_browser_that_has_lost_the_page(listening, streaming, restarted, tmp_path):
    programs = {
        "chromium": "until [ -s slept ]; do /bin/sleep 0.02; done",
        "ss": f'case $1 in -Hltn) echo "{listening}" ;; *) echo "0 0 {streaming}" ;; esac',
        "sleep": "echo >slept",
    }
    for name, script in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script.replace('{uid}', str(os.getuid()))}\n")
        (tmp_path / name).chmod(0o755)
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin", "PORT": "8080", "PATIENCE_SECONDS": "-1"}
    environment |= {"STATE_DIRECTORY": ".", "RUNTIME_DIRECTORY": "."}
    result = subprocess.run([UNITS / "kiosk"], env=environment, capture_output=True, timeout=60)
    assert (b"Restarting" in result.stderr) == restarted
