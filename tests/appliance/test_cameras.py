import itertools
import queue
import sys
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType

import cv2
import numpy as np
import pytest

from appliance.footage import corners
from appliance.running import eventually
from handsay.camera import webcam
from handsay.camera.frame import Frame
from handsay.camera.live import CameraError, LiveCamera
from handsay.camera.playback import Playback
from handsay.camera.sources import open_source
from handsay.landmarks import Landmarks

IMX219 = [
    {"size": (640, 480), "fps": 103.3, "bit_depth": 10, "crop_limits": (1000, 752, 1280, 960)},
    {"size": (1640, 1232), "fps": 41.9, "bit_depth": 10, "crop_limits": (0, 0, 3280, 2464)},
    {"size": (1920, 1080), "fps": 47.6, "bit_depth": 10, "crop_limits": (680, 692, 1920, 1080)},
    {"size": (3280, 2464), "fps": 21.2, "bit_depth": 10, "crop_limits": (0, 0, 3280, 2464)},
]
IMX708 = [
    {"size": (1536, 864), "fps": 120.1, "bit_depth": 10, "crop_limits": (768, 432, 3072, 1728)},
    {"size": (2304, 1296), "fps": 56.0, "bit_depth": 10, "crop_limits": (0, 0, 4608, 2592)},
    {"size": (4608, 2592), "fps": 14.4, "bit_depth": 10, "crop_limits": (0, 0, 4608, 2592)},
]


class FakePicamera:
    """The quirks of picamera2: reversed format names, padded rows, and jobs that stay queued."""

    def __init__(self):
        self.sensor_modes, self.camera_controls = IMX219, {"AeExposureMode": (0, 3, 0)}
        self.present, self.cable_in = True, True
        self.open = self.started = self.job_pending = False

    def __call__(self):
        if not self.present:
            raise IndexError("list index out of range")
        if self.open:
            raise RuntimeError("Camera __init__ sequence did not complete.")
        self.open = True
        return self

    def create_video_configuration(self, main, sensor, controls):
        return {"main": main, "sensor": sensor, "controls": controls}

    def configure(self, camera_config):
        if unknown := camera_config["controls"].keys() - {"FrameRate", *self.camera_controls}:
            raise RuntimeError(f"Control {unknown} is not advertised by libcamera")
        self.configuration = camera_config

    def start(self):
        self.started = True

    def capture_array(self, name, wait=None):
        assert self.started
        assert isinstance(wait, float), "it would hang for ever on a loose cable"
        if not self.cable_in:
            self.job_pending = True
            raise TimeoutError
        stream = self.configuration[name]
        picture = corners(*stream["size"])[..., :: {"BGR888": 1, "RGB888": -1}[stream["format"]]]
        return np.pad(picture, [(0, 0), (0, 8), (0, 0)])[:, :-8]

    def cancel_all_and_flush(self):
        self.job_pending = False

    def close(self):
        assert not self.job_pending, "it would wait for the job for ever"
        self.open = self.started = False


class FakeWebcam:
    def __init__(self):
        self.present, self.frozen, self.count = True, False, 0

    def __call__(self, index):
        self.index = index
        return self

    def isOpened(self):  # noqa: N802
        return self.present

    def set(self, name, value):
        return True

    def read(self):
        self.count += not self.frozen
        picture = corners()[..., ::-1].copy()
        picture[0, 0] = self.count % 256
        return (True, picture) if self.present else (False, None)

    def release(self):
        pass


@pytest.fixture
def pi_camera(monkeypatch):
    module = ModuleType("picamera2")
    module.__spec__, module.Picamera2 = ModuleSpec("picamera2", None), FakePicamera()
    monkeypatch.setitem(sys.modules, "picamera2", module)
    return module.Picamera2


@pytest.fixture
def usb_camera(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", FakeWebcam())
    monkeypatch.setattr(webcam, "FROZEN_SECONDS", 0.3)
    return cv2.VideoCapture


def next_picture(frames):
    return eventually(lambda: (frame := next(frames)).pixels is not None and frame).pixels


def assert_survives(frames, health, fail, mend, complaint):
    next_picture(frames)
    fail()
    eventually(lambda: next(frames).pixels is None and not health.checkup().ok)
    assert complaint in health.checkup().parts["camera"].detail
    mend()
    next_picture(frames)
    assert health.checkup().ok


@pytest.mark.parametrize(
    ("modes", "full_view", "size"),
    [(IMX219, (1640, 1232), (638, 480)), (IMX708, (2304, 1296), (854, 480))],
)
def test_pi_camera_is_the_default_and_sees_its_whole_view_in_true_colour(
    box, pi_camera, modes, full_view, size
):
    pi_camera.sensor_modes = modes
    with open_source("auto", box.health) as frames:
        picture = next_picture(frames)
    assert pi_camera.configuration["sensor"]["output_size"] == full_view
    assert np.array_equal(picture, corners(*size))
    assert picture.flags.c_contiguous
    eventually(lambda: not pi_camera.open)


def test_pi_camera_that_can_focus_is_told_to(box, pi_camera):
    pi_camera.camera_controls["AfMode"] = (0, 2, 0)
    with open_source("picamera", box.health):
        assert pi_camera.configuration["controls"]["AfMode"] == 2


def test_usb_camera_that_picamera2_finds_is_pointed_to_the_right_source(handsay, pi_camera):
    pi_camera.sensor_modes = [{"format": "MJPEG"}, {"format": "YUYV"}]
    assert "--source webcam" in handsay("run", "--port", 0).err
    assert not pi_camera.open


def test_loose_ribbon_cable_is_reported_and_recovered_from(box, pi_camera):
    with open_source("picamera", box.health) as frames:
        fail, mend = (lambda v=v: setattr(pi_camera, "cable_in", v) for v in (False, True))
        assert_survives(frames, box.health, fail, mend, "ribbon cable")


@pytest.mark.parametrize(
    ("fault", "bad", "complaint"), [("present", False, "webcam:2"), ("frozen", True, "frozen")]
)
def test_unplugged_or_frozen_webcam_is_reported_and_recovered_from(
    box, usb_camera, fault, bad, complaint
):
    with open_source("webcam:2", box.health) as frames:
        assert np.array_equal(next_picture(frames)[1:], corners()[1:])
        fail, mend = (lambda v=v: setattr(usb_camera, fault, v) for v in (bad, not bad))
        assert_survives(frames, box.health, fail, mend, complaint)
    assert usb_camera.index == 2


@pytest.mark.parametrize("source", ["picamera", "webcam", "webcam:x"])
def test_absent_camera_gets_one_line(handsay, pi_camera, usb_camera, source):
    pi_camera.present = usb_camera.present = False
    result = handsay("run", "--source", source, "--port", 0)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert "cam" in result.err


def test_slow_loop_gets_the_newest_frame_and_then_ticks(box):
    pictures = queue.Queue()

    def capture():
        pictures.task_done()  # The picture before this one has been handed over.
        if (picture := pictures.get()) is None:
            raise CameraError("Unplugged.")
        return picture

    @contextmanager
    def connect():
        pictures.get()
        yield capture

    for number in range(6):
        pictures.put(np.full((2, 2, 3), number, np.uint8))
    with LiveCamera("a camera", connect, box.health).streaming() as frames:
        pictures.join()
        newest, tick = next(frames), next(frames)
        pictures.put(None)
        eventually(lambda: not box.health.checkup().ok)
    assert (newest.pixels[0, 0, 0], tick.pixels) == (5, None)
    assert tick.time > newest.time


def test_file_plays_in_real_time_and_then_ticks_on(clock):
    playback = Playback(clock, clock.sleep)
    played = [clock.now for _ in playback.play(Frame(time) for time in (5, 5.5, 5.6, 3600, 3601))]
    assert played == pytest.approx([0, 0.5, 0.6, 2.6, 3.6])
    ticks = itertools.islice(playback.ticks(), 2)
    assert [tick.time for tick in ticks] == pytest.approx([3601.1, 3601.2])


@pytest.mark.parametrize(("kind", "least", "most"), [(Frame, 28, 34), (Landmarks, 90, 90)])
def test_slow_machine_drops_pictures_but_no_landmarks(clock, kind, least, most):
    played = 0
    for _ in Playback(clock, clock.sleep).play(kind(n / 30) for n in range(90)):
        played += 1
        clock.sleep(0.1)
    assert least <= played <= most
