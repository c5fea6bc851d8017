"""The capturing process. A driver that hangs or crashes takes only this with it."""

import ctypes
import importlib.util
import mmap
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from multiprocessing.connection import Connection

from handsay.camera import picamera, webcam
from handsay.camera.frame import Pixels
from handsay.camera.link import (
    RETRY_SECONDS,
    SHARED_BYTES,
    Camera,
    CameraError,
    Opening,
    Picture,
    Trouble,
    WedgedError,
)

FROZEN_SECONDS = 1.5
"""A live sensor is noisy, so a picture that stays exactly the same is being replayed."""
MOST_FAILURES = 60
"""Trying again here saves loading the libraries again, but they leak a little each time."""
PR_SET_PDEATHSIG = 1


def serve(daemon: Connection, shared: mmap.mmap, source: str, identity: str) -> None:
    for _ in range(MOST_FAILURES):
        daemon.send(Opening())
        try:
            with _opened(source, identity) as camera:
                identity = camera.identity
                _stream(camera, daemon, shared)
        except WedgedError:
            return
        except CameraError as error:
            daemon.send(Trouble(str(error)))
        if daemon.poll(RETRY_SECONDS):  # The daemon has hung up.
            return


def _opened(source: str, identity: str) -> AbstractContextManager[Camera]:
    if source == "auto":
        on_a_pi = importlib.util.find_spec("picamera2") is not None
        use_usb = not on_a_pi or (webcam.plugged_in() and not picamera.is_present())
        source = "webcam" if use_usb else "picamera"
    if source == "picamera":
        return picamera.picamera()
    number = source.partition(":")[2]
    return webcam.webcam(int(number) if number else None, identity)


def _stream(camera: Camera, daemon: Connection, shared: mmap.mmap) -> None:
    """Trouble is told before the camera is closed, because closing it may hang."""
    try:
        for pixels in _changing(camera):
            picture = Picture(pixels.shape, camera.name, camera.identity)
            picture.pixels_in(shared)[...] = pixels
            daemon.send(picture)
            daemon.recv_bytes()
    except CameraError as error:
        daemon.send(Trouble(str(error)))
        if isinstance(error, WedgedError):
            raise


def _changing(camera: Camera) -> Iterator[Pixels]:
    """The first picture is only for comparison, so a frozen camera never seems to recover."""
    last, changed = camera.capture()[::4].tobytes(), time.monotonic()
    while time.monotonic() - changed < FROZEN_SECONDS:
        pixels = camera.capture()
        sample = pixels[::4].tobytes()
        if sample == last:
            time.sleep(0.02)  # A replayed picture comes at once.
        else:
            yield pixels
            last, changed = sample, time.monotonic()
    raise CameraError(f"The picture from {camera.name} is frozen. Is it covered or unplugged?")


def main(connection: str, memory: str, source: str, identity: str) -> None:
    if sys.platform == "linux":  # Even while a driver hangs, this ends with the daemon.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # systemd tells both; the daemon ends this one.
    daemon = Connection(int(connection))
    with suppress(EOFError, ConnectionError):
        try:
            serve(daemon, mmap.mmap(int(memory), SHARED_BYTES), source, identity)
        except Exception as error:
            daemon.send(Trouble(f"The camera's driver failed ({error!r}). Check the cable."))


if __name__ == "__main__":
    main(*sys.argv[1:])
