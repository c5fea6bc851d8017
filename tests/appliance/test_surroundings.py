"""Bad settings, a clock that jumps and an address that changes."""

import signal
from pathlib import Path

import pytest

from appliance.footage import spelled
from appliance.rig import Client, free_port
from appliance.running import eventually
from handsay.last_settings import DaemonSettings
from handsay.settings import Profile, ReadingSettings, Settings
from handsay.surroundings import ClockWatch


def part(rig, name):
    return rig.box.health.checkup().parts[name]


def test_daemon_runs_on_the_last_good_settings_until_the_file_is_mended(daemon):
    file = Path("box.toml")
    file.write_text('[box]\nname = "Ward 3"\n[camera]\nsource = "absent.mp4"')
    first = daemon("--config", file)
    assert "absent.mp4" in first.get("/api/health")["parts"]["camera"]["detail"]
    first.stop(signal.SIGTERM)

    file.write_text('[box]\nname = "Ward 4"\nprofil')
    running = daemon("--config", file, port=free_port())
    desk = Client(running.port)
    assert "last good settings" in running.get("/api/health")["parts"]["settings"]["detail"]
    assert desk.state("hello")["box"] == "Ward 3"
    desk.post("/api/controls/call")

    file.write_text('[box]\nname = "Ward 4"\n[camera]\nsource = "absent.mp4"')
    assert any("desk page" in line for line in running.process.stdout)
    assert (desk.state("hello")["box"], desk.alerts()) == ("Ward 4", [("CALL", "open")])
    assert running.get("/api/health")["parts"]["settings"]["ok"]


@pytest.mark.parametrize(
    ("content", "profile"),
    [
        (b'[box]\nprofile = "kiosk"\noops', Profile.KIOSK),
        (b'[box]\nprofile = "kisok"', Profile.KIOSK),
        ('[box]\nprofile = "kiosk"'.encode("utf-16"), Profile.KIOSK),
        (b'[box]\n# profile = "kiosk"\nprofile = "home" # or kiosk\noops', Profile.HOME),
    ],
)
def test_mistake_in_the_settings_never_opens_a_kiosks_history(tmp_path, content, profile):
    Path("box.toml").write_bytes(content)
    assert DaemonSettings(Path("box.toml"), tmp_path).settings.box.profile is profile


def test_mistake_on_the_command_line_stops_the_daemon(handsay):
    for option in ("--vocabulary", "--language", "--config", "--source"):
        result = handsay("run", "--port", 0, "--phone-port", 0, option, "absent")
        assert (result.status, "absent" in result.err) == (1, True)


def test_missing_vocabulary_leaves_the_usual_signs_until_it_is_there(rigs, tmp_path, monkeypatch):
    monkeypatch.setattr("handsay.supply.RETRY_SECONDS", 0.1)
    words = tmp_path / "ward.txt"
    rig = rigs(settings=Settings(reading=ReadingSettings(vocabulary=str(words))))
    assert "ward.txt" in part(rig, "reader").detail
    rig.play(spelled("HI"))
    rig.wait(3)
    assert rig.desk.texts() == ["Hi."]
    words.write_text("help\n")
    eventually(lambda: part(rig, "reader").ok)


@pytest.mark.parametrize("jump", [3e8, -3e8])
def test_clock_jump_is_reported_for_a_while(box, clock, jump):
    wall = [1.8e9]
    watch = ClockWatch(box.health, clock, lambda: wall[0] + clock())
    states = []
    for seconds, shift in ((1, 0), (1, jump), (10, 0), (30, 0)):
        clock.sleep(seconds)
        wall[0] += shift
        watch.tick()
        states.append(box.health.checkup().parts["clock"].ok)
    assert states == [True, False, False, True]


def test_new_address_is_answered_and_shown_until_a_phone_finds_it(rig):
    phone = rig.pair()
    rig.box.entrance.addresses = list
    eventually(lambda: "no network" in part(rig, "network").detail)
    for address in ("127.0.0.7", "127.0.0.8"):
        rig.box.entrance.addresses = [address].copy
        eventually(lambda: address in rig.desk.state("audience")["addresses"][0])  # noqa: B023
    assert "moved to https://127.0.0.8:" in part(rig, "network").detail
    assert phone.ask("GET", "/api/health", Host="127.0.0.7").status == 403
    events = phone.events(Host="127.0.0.8")
    assert any(data["parts"]["network"]["ok"] for name, data in events if name == "health")
