"""A laptop's or a USB camera, through OpenCV."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from handsay.camera.frame import Pixels
from handsay.camera.live import CameraError, Capture

WIDTH, HEIGHT, FRAMES_PER_SECOND = 640, 480, 30
"""What every webcam can send uncompressed, so nothing has to be decoded."""
FROZEN_SECONDS = 2.0
"""A live sensor is noisy, so a picture that stays exactly the same is being replayed."""


@contextmanager
def webcam(index: int) -> Iterator[Capture]:
    device = cv2.VideoCapture(index)
    last = np.empty(0, np.uint8)

    def capture() -> Pixels:
        nonlocal last
        deadline = time.monotonic() + FROZEN_SECONDS
        while time.monotonic() < deadline:
            ok, picture = device.read()
            if not ok:
                raise CameraError(
                    f"No picture from webcam:{index}. "
                    "Check the cable, and that no other program is using it."
                )
            sample = np.array(picture[::4, ::4], np.uint8)
            if not np.array_equal(sample, last):
                last = sample
                return np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), np.uint8)
            time.sleep(1 / FRAMES_PER_SECOND)
        raise CameraError(f"The picture from webcam:{index} is frozen. Is it covered or unplugged?")

    try:
        if not device.isOpened():
            raise CameraError(
                f"No camera at webcam:{index}. Check the cable, or try --source demo."
            )
        device.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
        device.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
        device.set(cv2.CAP_PROP_FPS, FRAMES_PER_SECOND)
        yield capture
    except cv2.error as error:
        raise CameraError(f"webcam:{index} sent a broken picture. Check the cable.") from error
    finally:
        device.release()
