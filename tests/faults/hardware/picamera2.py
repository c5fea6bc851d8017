"""picamera2's quirks: reversed format names, padded rows, and jobs that stay queued."""

import time

import bench
import numpy as np

SENSORS = {
    "imx219": [
        ((640, 480), 103.3, (1000, 752, 1280, 960)),
        ((1640, 1232), 41.9, (0, 0, 3280, 2464)),
        ((1920, 1080), 47.6, (680, 692, 1920, 1080)),
        ((3280, 2464), 21.2, (0, 0, 3280, 2464)),
    ],
    "imx708": [
        ((1536, 864), 120.1, (768, 432, 3072, 1728)),
        ((2304, 1296), 56.0, (0, 0, 4608, 2592)),
        ((4608, 2592), 14.4, (0, 0, 4608, 2592)),
    ],
}


class Picamera2:
    wedged = False
    """Once a capture has timed out, only a new process gets pictures."""

    def __init__(self, camera_num=0):
        bench.misbehave("open")
        if not self.global_camera_info() or bench.order("busy"):
            raise RuntimeError("Camera __init__ sequence did not complete.")
        self._sensor, self._pictures, self._job_pending = bench.order("ribbon"), None, False
        bench.tell("opened", camera="ribbon")

    @staticmethod
    def global_camera_info():
        ribbon = [f"/base/soc/i2c0mux/i2c@1/{name}@10" for name in [bench.order("ribbon")] if name]
        usb = [f"/base/scb/pcie@7d500000/usb@0,0-1.{n}:1.0" for n in bench.order("usb", [])]
        return [{"Id": each, "Num": number} for number, each in enumerate(ribbon + usb)]

    @property
    def sensor_modes(self):
        return [
            {"size": size, "fps": fps, "bit_depth": 10, "crop_limits": view}
            for size, fps, view in SENSORS[self._sensor]
        ]

    @property
    def camera_controls(self):
        focus = {"AfMode": (0, 2, 0)} if self._sensor == "imx708" else {}
        return {"AeExposureMode": (0, 3, 0), **focus}

    def create_video_configuration(self, main=None, *, controls=None, sensor=None):
        return {"main": main, "sensor": sensor, "controls": controls}

    def configure(self, camera_config):
        if unknown := camera_config["controls"].keys() - {"FrameRate", *self.camera_controls}:
            raise RuntimeError(f"Control {unknown} is not advertised by libcamera")
        if camera_config["sensor"].keys() - {"bit_depth", "output_size"}:
            raise RuntimeError("Unexpected keys in sensor configuration")
        size = camera_config["main"]["size"]
        if type(size) is not tuple or size[0] % 2 or size[1] % 2:
            raise RuntimeError("width and height should be even")
        self._order = {"BGR888": 1, "RGB888": -1}[camera_config["main"]["format"]]
        bench.tell("configured", **camera_config)

    def start(self):
        self._pictures = bench.pictures()

    def capture_array(self, name="main", wait=None):
        if bench.order("loose") or Picamera2.wedged:
            Picamera2.wedged = self._job_pending = True
            time.sleep(wait if isinstance(wait, float) else 600)
            raise TimeoutError
        return np.pad(next(self._pictures)[..., :: self._order], [(0, 0), (0, 8), (0, 0)])[:, :-8]

    def cancel_all_and_flush(self):
        self._job_pending = False

    def close(self):
        if self._job_pending:
            bench.tell("hung")
            time.sleep(600)
        bench.misbehave("stop")
        bench.tell("closed")
