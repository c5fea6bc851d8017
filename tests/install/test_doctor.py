import json
import os
import shutil
import signal
import socket
from collections import namedtuple
from contextlib import closing

import cv2
import numpy as np
import pytest
from gpiozero import Device, OutputDevice
from gpiozero.pins.mock import MockFactory, MockPWMPin

from appliance.running import events_in, eventually, request
from handsay.avatar.choreography import gesticulating
from handsay.avatar.demo import DemoSigner, letter_shapes
from handsay.doctor import machine, pins, ports, running, sight, stored
from handsay.health import PartState
from handsay.packs import SHIPPED, Shelf
from handsay.settings import LightSettings, ReadingSettings, WebSettings
from handsay.store.database import Database

CHECKS = {"settings", "temperature", "power", "disk", "database", "packs", "service", "ports"}
CHECKS |= {"camera", "light", "frame rate", "pins"}


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    for module in (pins, running):
        monkeypatch.setattr(module, "TRIAL_STEP_SECONDS", 0)
    monkeypatch.setattr(sight, "WATCH_SECONDS", 0.5)
    monkeypatch.setattr(running, "WATCH_SECONDS", 1.0)
    monkeypatch.setattr(Device, "pin_factory", MockFactory(pin_class=MockPWMPin))
    Device.pin_factory.reset()
    yield
    Device.pin_factory.reset()


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a program that prints `text` first on the path."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def add(name, text):
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{text}'\n")
        (tmp_path / name).chmod(0o755)

    return add


@pytest.fixture
def doctor(handsay):
    def run(*arguments, port=0):
        result = handsay("doctor", "--json", "--port", port, "--phone-port", 0, *arguments)
        report = json.loads(result.out)
        checks = {check["check"]: check for check in report["checks"]}
        assert len(checks) == len(report["checks"])
        assert checks.keys() >= CHECKS
        for check in checks.values():
            assert check["detail"]
            assert bool(check["fix"]) == (check["verdict"] == "failed")
        failures = {name for name, check in checks.items() if check["verdict"] == "failed"}
        assert (result.status, report["ok"]) == ((1, False) if failures else (0, True))
        # The machine that runs the tests may be busy or hot.
        return checks, failures - {"frame rate", "temperature"}

    return run


@pytest.fixture(scope="module")
def picture():
    return next(iter(DemoSigner(gesticulating(letter_shapes())).film(0.1))).pixels


def test_a_sound_machine_passes_and_is_left_as_it_was(doctor, tmp_path):
    checks, failures = doctor("--source", "demo")
    assert not failures
    assert "face is well lit" in checks["light"]["detail"]
    assert checks["service"]["verdict"] == "skipped"
    assert not list(tmp_path.iterdir())


def test_each_fault_is_printed_with_its_fix(handsay, tmp_path, program):
    program("systemctl", "activating")
    (tmp_path / "bad.toml").write_text("[lights]\nred_pn = 5\n")
    (tmp_path / "file").touch()
    result = handsay(
        *("doctor", "--config", "bad.toml", "--data-dir", "file/data", "--source", "webcam:99"),
        *("--port", 0, "--phone-port", 0),
    )
    lines = result.out.splitlines()
    faults = {line.split()[1]: n for n, line in enumerate(lines) if line.startswith("FAILED")}
    assert result.status == 1
    assert faults.keys() >= {"settings", "disk", "service", "camera"}
    assert all("fix:" in lines[n + 1] for n in faults.values())
    assert "red_pin" in lines[faults["settings"]]
    assert not Device.pin_factory.pins, "with no settings, any pin might be the relay's"


def test_a_running_daemon_is_asked_about_what_it_holds(doctor, daemon, monkeypatch):
    box = daemon("--source", "demo")
    eventually(lambda: box.get("/api/health")["frames"] > 10)
    events = events_in(request(box.port, "/api/events"))
    checks, failures = doctor(port=box.port)
    assert not failures
    assert any(name == "lamp" and data["signal"] == "trial" for name, data in events)
    assert "drawn signer" in checks["camera"]["detail"]
    assert checks["light"]["verdict"] == checks["service"]["verdict"] == "ok"
    assert not Device.pin_factory.pins

    assert doctor()[1] == {"service"}, "it is on another port"
    monkeypatch.setattr(running, "PATIENCE_SECONDS", 0.2)
    box.process.send_signal(signal.SIGSTOP)
    assert doctor(port=box.port)[1] == {"service"}, "it hangs"
    assert not Device.pin_factory.pins


def test_a_running_daemons_own_faults_are_passed_on(doctor, daemon, tmp_path):
    (tmp_path / "bad.toml").write_text("nonsense")
    box = daemon("--source", "webcam:99", "--config", "bad.toml")
    eventually(lambda: not box.get("/api/health")["parts"]["camera"]["ok"])
    checks, failures = doctor(port=box.port)
    assert failures == {"camera", "settings"}
    assert checks["light"]["verdict"] == "skipped"


def test_a_dark_video_fails_the_light(doctor, picture):
    writer = cv2.VideoWriter("dark.avi", cv2.VideoWriter_fourcc(*"MJPG"), 30, picture.shape[1::-1])
    for _ in range(30):
        writer.write(picture // 12)
    writer.release()
    assert doctor("--source", "dark.avi")[1] == {"light"}


@pytest.mark.parametrize(
    ("face", "rate", "faults"),
    [(60, 30, []), (20, 30, ["light"]), (255, 30, ["light"]), (120, 7, ["frame rate"])],
)
def test_a_face_is_judged_apart_from_the_window_behind_it(face, rate, faults):
    pixels = np.full((480, 640, 3), 240, np.uint8)
    pixels[70:170, 430:530] = face
    seen = sight.Sight(PartState(True, "On."), [sight.glimpse(pixels, (1, 0.25, 0.2), True)], rate)
    assert [finding.check for finding in sight.judge(seen) if finding.fix] == faults


@pytest.mark.parametrize("passive", [False, True])
def test_each_colour_blinks_and_the_buzzer_beeps_but_the_relay_stays_off(passive):
    wiring = LightSettings(relay_pin=25, passive_buzzer=passive)
    assert pins.check_pins(wiring).verdict == "ok"
    for number, times in (17, 2), (27, 2), (22, 1), (23, 1), (25, 0):
        states = [state.state for state in Device.pin_factory.pin(number).states]
        assert sum(map(bool, states)) == times, number


def test_a_pin_that_is_taken_is_named():
    with closing(OutputDevice(23)):
        finding = pins.check_pins(LightSettings())
    assert finding.verdict == "failed"
    assert "buzzer" in finding.detail


@pytest.mark.parametrize("setting", ["port", "phone_port"])
def test_a_port_is_free_or_served(setting):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        web = WebSettings(**{"port": 0, "phone_port": 0, setting: port})
        assert f"another {setting} " in ports.check_ports_free(web).fix
        assert ports.check_ports_served(web).verdict == "ok"
    assert ports.check_ports_free(web).verdict == "ok"
    assert ports.check_ports_served(WebSettings(phone_port=port)).verdict == "failed"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("throttled=0x0", "ok"),
        ("throttled=0x80008", "ok"),
        ("throttled=0x50005", "failed"),
        ("throttled=0x50000", "failed"),
        ("Cannot open device file: /dev/vcio", "skipped"),
    ],
)
def test_low_voltage_counts_now_or_since_boot(answer, verdict, program):
    program("vcgencmd", answer)
    assert machine.check_power().verdict == verdict


@pytest.mark.parametrize(
    ("reading", "verdict"), [("54300\n", "ok"), ("82000\n", "failed"), ("", "skipped")]
)
def test_a_hot_processor_fails(reading, verdict, tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "THERMOMETER", tmp_path / "temp")
    machine.THERMOMETER.write_text(reading)
    assert machine.check_temperature().verdict == verdict


def test_a_nearly_full_disk_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(50e6))
    assert "50 MB" in machine.check_disk(tmp_path).detail
    assert machine.check_disk(tmp_path).fix


def test_a_damaged_pack_or_a_missing_vocabulary_fails(tmp_path):
    shutil.copytree(SHIPPED / "alphabet-rsl", tmp_path / "alphabet-rsl")
    packs = Shelf.over(tmp_path)
    assert stored.check_packs(packs, ReadingSettings(vocabulary="gone.txt"), tmp_path).fix
    (tmp_path / "alphabet-rsl/shapes.tflite").write_bytes(b"worn")
    finding = stored.check_packs(packs, ReadingSettings(), tmp_path)
    assert finding.verdict == "failed"
    assert "alphabet-rsl" in finding.detail


@pytest.mark.parametrize(("offset", "advice"), [(4096, "damaged"), (0, "damaged"), (60, "newer")])
def test_a_damaged_or_newer_database_fails_untouched(offset, advice, tmp_path):
    with Database(tmp_path) as database:
        assert stored.check_database(tmp_path).verdict == "ok"
    content = bytearray(database.path.read_bytes())
    content[offset : offset + 4] = b"\x07" * 4
    database.path.write_bytes(content)
    finding = stored.check_database(tmp_path)
    assert finding.verdict == "failed"
    assert advice in finding.detail + finding.fix
    assert database.path.read_bytes() == content
