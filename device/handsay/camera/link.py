"""What passes between the daemon and its capturing process: notes, and pixels in shared memory."""

import mmap
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from handsay.camera.frame import Pixels
from handsay.errors import HandsayError

SHARED_BYTES = 3840 * 2160 * 3
"""Room for a camera that insists on 4K. Only the part that is used takes memory."""
RETRY_SECONDS = 0.5
"""Between attempts to open a camera. It is part of the wait after one is plugged in."""


class CameraError(HandsayError):
    """A camera is absent, busy or has stopped."""


class WedgedError(CameraError):
    """Only ending the process is sure to free the camera."""


@dataclass(frozen=True)
class Camera:
    """One that is open."""

    name: str
    capture: Callable[[], Pixels]
    """Waits for the next picture, or raises `CameraError`."""
    identity: str = ""
    """Finds the same webcam again under another number."""


@dataclass(frozen=True)
class Opening:
    """The next note may be a while."""


@dataclass(frozen=True)
class Picture:
    """It is in the shared memory, and stays there until the daemon answers."""

    shape: tuple[int, ...]
    name: str
    identity: str

    def pixels_in(self, shared: mmap.mmap) -> Pixels:
        return np.ndarray(self.shape, np.uint8, shared)


@dataclass(frozen=True)
class Trouble:
    detail: str


Note = Opening | Picture | Trouble
