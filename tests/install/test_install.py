import configparser
import re
import subprocess

import pytest

from handsay.packs import SHIPPED
from install.throwaway import CHECKOUT, MAINTAINER, Throwaway, can_be_made

DATABASE = "/var/lib/handsay/handsay.sqlite3"
HOTSPOT = "/etc/NetworkManager/system-connections/handsay-hotspot.nmconnection"
SETTINGS = "/etc/handsay/settings.toml"


@pytest.fixture
def system(tmp_path):
    if not can_be_made():
        pytest.skip("needs root on Debian, for a throwaway copy of the system")
    system = Throwaway(tmp_path)
    yield system
    system.close()


def succeeds(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def releases(system):
    return system.shell("ls -d /opt/handsay/release-*").stdout


def test_a_box_is_installed_upgraded_and_removed_with_its_data_kept(system):
    said = succeeds(system.install("--name Room-4.local"))
    assert re.search("non-commercial use only: .*signs-ase", said)
    assert "█" in said
    assert "room-4.local" in said
    assert "python3-picamera2" in system.path("/calls").read_text()
    assert "127.0.1.1\troom-4\n" in system.path("/etc/hosts").read_text()
    assert system.path("/etc/cloud/cloud.cfg.d/99-handsay.cfg").exists()
    assert {"video", "gpio"} <= set(system.shell("id -Gn handsay").stdout.split())
    assert system.shell(f"stat -c '%a %U:%G' {SETTINGS}").stdout == "640 root:handsay\n"
    first = releases(system)
    assert system.path("/running").read_text() == first

    system.path(SETTINGS).write_text("[lights]\nquiet = true\n")
    system.path("/var/lib/handsay/kept").touch()
    system.path("/checkout/cli/new").touch()
    assert "non-commercial" not in succeeds(system.install("--commercial"))
    assert system.path("/running").read_text() == releases(system) != first
    assert "quiet" in system.path(SETTINGS).read_text()
    packs = succeeds(system.shell("ls /opt/handsay/current/lib/*/*/handsay_models")).split()
    assert "tracker" in packs
    assert "signs-ase" not in packs

    succeeds(system.install("--uninstall"))
    for name in "/running", "/opt/handsay", "/usr/local/bin/handsay":
        assert not system.path(name).exists()
    assert system.path("/var/lib/handsay/kept").exists()
    assert system.path(SETTINGS).exists()
    succeeds(system.install("--uninstall --purge"))
    assert not system.path("/var/lib/handsay").exists()
    assert not system.path("/etc/handsay").exists()
    assert system.shell("id handsay").returncode


def test_a_failed_upgrade_leaves_the_old_release_running_on_its_data(system):
    succeeds(system.install())
    old, database = releases(system), system.path(DATABASE).read_bytes()
    migrate = f"printf 9999 | dd of={DATABASE} bs=1 seek=60 conv=notrunc"
    hang_up = "kill -HUP $(cut -d ' ' -f 4 /proc/$PPID/stat)"
    for stage, script in (
        ("builds", "exit 1"),
        ("runs", "kill -ILL $$"),
        ("starts", f"{migrate}; exit 1"),
        ("starts", f"{migrate}; {hang_up}"),
    ):
        system.path(f"/checkout/cli/{stage}").write_text(script)
        result = system.install()
        system.path(f"/checkout/cli/{stage}").write_text("")
        assert result.returncode, script
        assert "still in place" in result.stderr
        assert system.path("/running").read_text() == releases(system) == old
        assert system.path(DATABASE).read_bytes() == database
        assert system.shell(f"stat -c %U {DATABASE}").stdout == "handsay\n"


def test_options_are_kept_and_change_without_a_rebuild_but_damage_is_mended(system):
    system.path("/wifi-connection").write_text("802-11-wireless:Home\n")
    said = succeeds(system.install("--name ward --kiosk --hotspot"))
    profile = configparser.ConfigParser()
    profile.read(system.path(HOTSPOT))
    password = profile["wifi-security"]["psk"]
    assert (profile["wifi"]["ssid"], profile["wifi-security"]["proto"]) == ("ward", "rsn")
    assert len(password) == 16
    assert password in said
    assert password not in system.path("/calls").read_text()
    assert system.path(HOTSPOT).stat().st_mode & 0o777 == 0o600
    assert "connection up" not in system.path("/calls").read_text(), "it would cut off SSH"

    first = releases(system)
    system.path("/wifi-connection").write_text("")
    system.path(SETTINGS).write_text("[web]\nport = 9000\n")
    assert password in succeeds(system.install())
    assert releases(system) == first
    assert "connection up handsay-hotspot" in system.path("/calls").read_text()
    assert system.path("/etc/handsay/kiosk.env").read_text() == "PORT=9000\n"

    system.shell("echo >>/opt/handsay/current/bin/python")
    succeeds(system.install("--no-kiosk --no-hotspot"))
    assert releases(system) != first
    assert not system.path(HOTSPOT).exists()
    assert not system.path("/etc/systemd/system/handsay-kiosk.service").exists()


def test_commands_use_the_maintainers_files_and_leave_the_data_to_the_service(system):
    succeeds(system.install())
    succeeds(
        system.shell(f"""cp -r {SHIPPED}/alphabet-rsl pack
        sed -i 's/"version": "[^"]*"/"version": "99.0.0"/' pack/manifest.json""")
    )
    for command in (
        "backup /tmp/box.backup",
        "backup /tmp/box.backup",
        "models install ./pack",
        "models export alphabet-rsl rsl.pack",
        "backup 'my box.backup'",
        "restore 'my box.backup'",
        "backup /var/lib/handsay/inside",
    ):
        succeeds(system.shell(f"handsay {command}"))
    owners = system.shell("stat -c %u 'my box.backup' /tmp/box.backup rsl.pack").stdout
    assert owners.split() == [str(MAINTAINER)] * 3
    assert system.path("/calls").read_text().endswith("stop handsay\nsystemctl start handsay\n")
    assert "99.0.0" in succeeds(system.shell("handsay models list"))
    assert system.shell("find /var/lib/handsay ! -user handsay").stdout == ""

    unprivileged = system.shell("runuser -u maintainer handsay pair")
    assert unprivileged.returncode == 1
    assert "sudo handsay pair" in unprivileged.stderr


@pytest.mark.parametrize(
    ("change", "options", "advice"),
    [
        ("echo VERSION_CODENAME=bullseye >/etc/os-release", "", "Bookworm or Trixie"),
        ("echo wifi:unavailable >/wifi-device", "--hotspot", "country"),
        ("rmdir /run/systemd/system", "", "systemd"),
    ],
)
def test_a_machine_that_will_not_do_is_left_alone(system, change, options, advice):
    succeeds(system.shell(change))
    result = system.install(options)
    assert result.returncode == 1
    assert advice in result.stderr
    assert not system.path("/opt/handsay").exists()


def test_bad_options_are_refused_in_one_line(system):
    names = "''", "'my box'", "-box", "box-", "Zoë", "12", "a" * 33, "localhost", "'a\nb'", "a/b"
    for options in ("--name", "--purge", "--kisok", *(f"--name {name}" for name in names)):
        result = system.install(options)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1), options
    assert not system.path("/calls").exists()


def test_the_shell_outside_scripts_passes_shellcheck():
    scripts = ["systemd/handsay", "systemd/kiosk", *CHECKOUT.glob("tests/install/*.sh")]
    try:
        result = subprocess.run(["shellcheck", *scripts], cwd=CHECKOUT, capture_output=True)
    except FileNotFoundError:
        pytest.skip("needs shellcheck")
    assert result.returncode == 0, result.stdout.decode()
