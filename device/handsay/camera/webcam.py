"""A laptop's or a USB camera, through OpenCV."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from handsay.camera.frame import Pixels
from handsay.camera.link import Camera, CameraError

WIDTH, HEIGHT, FRAMES_PER_SECOND = 640, 480, 30
"""What every webcam can send uncompressed, so nothing has to be decoded."""
BY_IDENTITY = Path("/dev/v4l/by-id")
"""Linux lists USB cameras here, and none of a Pi's own video devices."""


def plugged_in() -> dict[str, int]:
    """Each webcam's present number, by a name that it keeps when it is plugged in again."""
    devices = {link.name: link.resolve().name for link in BY_IDENTITY.glob("*-video-index0")}
    return {
        identity: int(number)
        for identity, device in devices.items()
        if (number := device.removeprefix("video")).isdecimal()
    }


@contextmanager
def webcam(number: int | None, identity: str) -> Iterator[Camera]:
    """The one with that identity if it is there, or else the one numbered, or else the first."""
    import cv2  # A Pi camera does without it.

    present = plugged_in()
    number = present.get(identity, min(present.values(), default=0) if number is None else number)
    identity = next((key for key in present if present[key] == number), identity)
    name = f"webcam:{number}"
    device = cv2.VideoCapture(number)

    def capture() -> Pixels:
        ok, picture = device.read()
        if not ok:
            raise CameraError(
                f"No picture from {name}. Check the cable, and that no other program is using it."
            )
        if picture.ndim != 3:
            raise CameraError(f"{name} sends pictures in a form that cannot be read.")
        return np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), np.uint8)

    try:
        if not device.isOpened():
            raise CameraError(f"No camera at {name}. Check the cable, or try --source demo.")
        # Offered BGR24, some releases of OpenCV hand a picture over as one row of bytes.
        device.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"YUYV"))
        device.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
        device.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
        device.set(cv2.CAP_PROP_FPS, FRAMES_PER_SECOND)
        yield Camera(name, capture, identity)
    except cv2.error as error:
        raise CameraError(f"{name} sent a broken picture. Check the cable.") from error
    finally:
        device.release()
