import ast
import os
import signal
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

from appliance.footage import corners
from appliance.rig import Client
from appliance.running import eventually
from faults.stocked import part, say
from handsay.avatar.demo import DemoSigner
from handsay.camera import live
from handsay.camera.sources import open_source
from handsay.events import Events
from handsay.health import Health


class Watcher:
    def __init__(self, frames, health, wanted):
        self.frames, self.health, self.wanted = frames, health, wanted

    def state(self):
        return self.health.checkup().parts["camera"]

    def picture(self):
        return eventually(lambda: (frame := next(self.frames)).pixels is not None and frame).pixels

    def complaint(self, words):
        def complains():
            empty = next(self.frames).pixels is None
            return empty and not self.state().ok and words in self.state().detail

        eventually(complains)

    def recovery(self):
        self.picture()
        eventually(lambda: self.state().ok)


@pytest.fixture
def watch(cameras):
    def start(source):
        health, wanted = Health(Events()), threading.Event()
        wanted.set()
        return Watcher(stack.enter_context(open_source(source, health, wanted)), health, wanted)

    with ExitStack() as stack:
        yield start


def is_gone(pid):
    """An orphan's remains can wait a long time for a container's first process."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


@pytest.mark.parametrize(
    ("sensor", "full_view", "size", "focus"),
    [("imx219", [1640, 1232], [638, 480], None), ("imx708", [2304, 1296], [854, 480], 2)],
)
def test_pi_camera_is_the_default_and_sees_its_whole_view_in_true_colour(
    cameras, watch, sensor, full_view, size, focus
):
    cameras.order(ribbon=sensor)
    cameras.plug(spare=8)
    cameras.show([corners(*size)])
    picture = watch("auto").picture()
    asked = cameras.events("configured")[0]
    assert (asked["sensor"]["output_size"], asked["main"]["size"]) == (full_view, size)
    assert asked["controls"].get("AfMode") == focus
    assert np.array_equal(picture[1:], corners(*size)[1:])
    assert picture.flags.c_contiguous


def test_pi_with_only_a_webcam_uses_it_by_default(cameras, watch):
    cameras.plug(desk=8)
    watcher = watch("auto")
    assert np.array_equal(watcher.picture()[1:], corners()[1:])
    eventually(lambda: watcher.state().detail == "Watching webcam:8.")
    watch("picamera").complaint("--source webcam")


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"loose": True}, "ribbon cable"),
        ({"loose": True, "hang": ["stop"]}, "ribbon cable"),
        ({"hang": ["capture"]}, "has stopped"),
        ({"crash": "capture"}, "has stopped"),
        ({"frozen": True}, "frozen"),
    ],
    ids=str,
)
def test_failing_pi_camera_is_reported_and_recovered_from(cameras, watch, fault, complaint):
    cameras.order(ribbon="imx219")
    watcher = watch("picamera")
    watcher.picture()
    cameras.order(**fault)
    watcher.complaint(complaint)
    if "hang" in fault:
        eventually(lambda: cameras.events("hung"))
    cameras.order(loose=False, hang=[], crash=None, frozen=False)
    watcher.recovery()
    assert bool(cameras.events("hung")) == ("hang" in fault)
    assert all(is_gone(event["pid"]) for event in cameras.events("hung"))


def test_pi_camera_that_is_absent_busy_or_hangs_as_it_opens_is_waited_for(
    cameras, watch, monkeypatch
):
    watcher = watch("picamera")
    watcher.complaint("No Pi camera")
    cameras.order(ribbon="imx219", busy=True)
    watcher.complaint("busy")
    with monkeypatch.context() as impatient:
        impatient.setattr(live, "OPENING_SECONDS", 1.0)
        cameras.order(busy=False, hang=["open"])
        eventually(lambda: any(is_gone(event["pid"]) for event in cameras.events("hung")))
        cameras.order(hang=[])
    watcher.recovery()


def test_webcam_is_followed_to_its_new_number_and_no_other_is_used(cameras, watch):
    cameras.plug(built_in=0, desk=2)
    watcher = watch("webcam:2")
    watcher.picture()
    cameras.plug(built_in=0)
    watcher.complaint("No camera at webcam:2")
    cameras.plug(built_in=0, desk=4)
    watcher.recovery()
    cameras.order(crash="capture")  # A new process knows it too.
    watcher.complaint("has stopped")
    cameras.order(crash=None)
    watcher.recovery()
    assert {event["camera"] for event in cameras.events("opened")} == {2, 4}


def test_covered_webcam_stays_a_fault_and_costs_no_new_processes(cameras, watch):
    cameras.plug(desk=0)
    cameras.order(frozen=True)
    watcher = watch("webcam")
    watcher.complaint("covered")
    while len(cameras.events("opened")) < 3:
        assert next(watcher.frames).pixels is None
        assert not watcher.state().ok
    cameras.order(frozen=False)
    watcher.recovery()


@pytest.mark.parametrize("hang", [[], ["stop"]])
def test_camera_that_is_switched_off_is_really_released(cameras, watch, hang):
    cameras.order(ribbon="imx219", hang=hang)
    watcher = watch("picamera")
    watcher.picture()
    watcher.wanted.clear()
    assert next(watcher.frames).pixels is None
    eventually(lambda: "switched off" in watcher.state().detail)
    assert watcher.state().ok
    assert all(is_gone(event["pid"]) for event in cameras.events("opened"))
    watcher.wanted.set()
    watcher.recovery()


def test_python_without_memfd_still_gets_pictures(cameras, watch, monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    cameras.order(ribbon="imx219")
    assert np.array_equal(watch("picamera").picture()[1:], corners()[1:])


def test_process_that_cannot_be_started_is_reported_and_tried_again(cameras, watch, monkeypatch):
    cameras.order(ribbon="imx219")
    with monkeypatch.context() as upgrading:
        upgrading.setattr(sys, "executable", "/no/such/python")
        watcher = watch("picamera")
        watcher.complaint("Cannot start the camera")
    watcher.recovery()


def test_switch_holds_for_the_drawn_signer_too(watch):
    watcher = watch("demo")
    watcher.wanted.clear()
    assert next(watcher.frames).pixels is None


def test_slow_loop_gets_the_newest_picture_and_keeps_the_old_one_whole(cameras, watch):
    cameras.order(ribbon="imx219")
    watcher = watch("picamera")
    first = watcher.picture()
    copy = first.copy()

    def skips():
        before = int(watcher.picture()[0, 0, 0])
        time.sleep(0.5)
        return (int(watcher.picture()[0, 0, 0]) - before) % 256 > 2

    eventually(skips)
    assert np.array_equal(first, copy)


def test_daemon_starts_with_no_camera_and_reads_as_soon_as_one_is_plugged_in(cameras, daemon):
    signer = DemoSigner.spelling(["HI"])
    cameras.show(frame.pixels for frame in signer.film(signer.choreography.seconds, 1 / 15))
    running = daemon("--source", "webcam")
    eventually(lambda: "No camera at webcam:0" in part(running, "camera")["detail"])
    assert say(running, "Typed meanwhile")["saved"]
    events = Client(running.port).events()
    cameras.plug(desk=2)
    plugged = time.monotonic()
    eventually(lambda: running.get("/api/health")["frames"])
    pictured = time.monotonic() - plugged
    text = next(data["text"] for name, data in events if name == "draft" and data["text"])
    print(f"Picture after {pictured:.1f} s, text after {time.monotonic() - plugged:.1f} s")
    assert text[0] in "HI"
    assert part(running, "camera")["ok"]
    assert running.stop(signal.SIGTERM)[0] == 0
    assert is_gone(cameras.events("opened")[-1]["pid"])


def test_hung_camera_stops_no_call_or_reply_and_ends_with_a_killed_daemon(cameras, daemon):
    cameras.order(ribbon="imx219", hang=["open"])
    running = daemon("--source", "picamera")
    hung = eventually(lambda: cameras.events("hung"))[-1]["pid"]
    desk = Client(running.port)
    desk.post("/api/controls/call")
    eventually(lambda: desk.alerts() == [("CALL", "open")])
    assert say(running, "Still here")["saved"]
    assert part(running, "pipeline")["ok"]
    running.stop(signal.SIGKILL)
    eventually(lambda: is_gone(hung))


def test_webcam_that_cannot_exist_gets_one_line(handsay):
    result = handsay("run", "--source", "webcam:x", "--port", 0, "--phone-port", 0)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)


def members_of_picamera2(path):
    """The real one cannot be imported without libcamera. Of overloads, the last is the method."""
    tree = ast.parse(path.read_text())
    found = next(node for node in tree.body if getattr(node, "name", "") == "Picamera2")
    return {node.name: node for node in found.body if isinstance(node, ast.FunctionDef)}


def test_fake_has_the_signatures_of_the_real_picamera2():
    if not (folder := os.environ.get("HANDSAY_PICAMERA2")):
        pytest.skip("needs `pip install --no-deps --target DIR picamera2`: set HANDSAY_PICAMERA2")
    real = members_of_picamera2(Path(folder, "picamera2/picamera2.py"))
    fakes = members_of_picamera2(Path(__file__).with_name("hardware") / "picamera2.py")
    assert len(fakes) == 10
    for name, fake in fakes.items():
        ours, theirs = ([each.arg for each in f.args.args] for f in (fake, real[name]))
        assert ours == theirs[: len(ours)], name
        assert {each.arg for each in fake.args.kwonlyargs} <= set(theirs), name
        assert len(theirs) - len(real[name].args.defaults) <= len(ours) - len(fake.args.defaults)
        assert [d.id for d in fake.decorator_list] == [d.id for d in real[name].decorator_list]
    modes = ast.unparse(real["sensor_modes"])
    assert all(f"['{key}']" in modes for key in ("size", "fps", "bit_depth", "crop_limits"))
    assert "'/usb' not in cam['Id']" in ast.unparse(real["global_camera_info"])
    assert "get_result(timeout=timeout)" in ast.unparse(real["dispatch_functions"])
