import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from appliance.footage import corners, nobody
from appliance.running import eventually
from handsay.recordings.npz import write_recording


class Cameras:
    """The hardware that hardware/ fakes, inside the real capturing process."""

    def __init__(self, folder):
        self.folder, self._orders = folder, {}
        (folder / "by-id").mkdir(parents=True)
        (folder / "events").touch()
        self.show([corners()])
        self.order()

    def show(self, pictures):
        np.save(self.folder / "film.npy", list(pictures))

    def order(self, **orders):
        self._orders |= orders
        (self.folder / "next").write_text(json.dumps(self._orders))
        (self.folder / "next").replace(self.folder / "orders.json")

    def plug(self, **numbers):
        """Exactly these webcams, by their names, are then plugged in."""
        self.order(usb=[])
        for link in list((self.folder / "by-id").iterdir()):
            link.unlink()
        for name, number in numbers.items():
            for index in 0, 1:  # The second device is only for metadata.
                link = self.folder / f"by-id/usb-{name}-video-index{index}"
                link.symlink_to(self.folder / f"video{number + index}")
        self.order(usb=list(numbers.values()))

    def events(self, name):
        lines = (self.folder / "events").read_text().splitlines()
        return [event for event in map(json.loads, lines) if event["event"] == name]


@pytest.fixture
def cameras(tmp_path, monkeypatch):
    monkeypatch.setenv("FAKE_CAMERAS", str(tmp_path / "cameras"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("hardware")), prepend=os.pathsep)
    return Cameras(tmp_path / "cameras")


class Card:
    """A real file system of 2 MB, which only the commands started `within` it can see."""

    def __init__(self, path, pid):
        self.path, self.from_outside = path, Path(f"/proc/{pid}/root{path}")
        self.within = ["nsenter", f"--target={pid}", "--user", "--mount", "--preserve-credentials"]

    def fail(self, fault):
        if fault == "read-only":
            self._remount("ro")
        else:
            with pytest.raises(OSError, match="No space"):
                (self.from_outside / "filler").write_bytes(bytes(3_000_000))

    def mend(self):
        self._remount("rw")
        (self.from_outside / "filler").unlink(missing_ok=True)

    def _remount(self, how):
        """It is refused for the moment in which a connection is open."""
        command = [*self.within, "mount", "-o", f"remount,bind,{how}", self.path]
        eventually(lambda: not subprocess.run(command, capture_output=True).returncode)


@pytest.fixture
def card(tmp_path):
    path = tmp_path / "card"
    path.mkdir()
    script = 'mount -t tmpfs -o size=2m card "$0" && echo mounted && exec cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("needs user namespaces, to mount a small file system")
        yield Card(path, holder.pid)


@pytest.fixture
def empty_room(tmp_path):
    """The cheapest source."""
    write_recording(tmp_path / "room.npz", nobody(0.2))
    return tmp_path / "room.npz"
