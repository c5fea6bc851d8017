"""Starts the capturing process, hears from it, and ends it whatever its state."""

import mmap
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from multiprocessing import Pipe
from typing import BinaryIO, Self

from handsay.camera.frame import Pixels
from handsay.camera.link import SHARED_BYTES, Note, Picture

CLOSING_SECONDS = 0.5
"""How long a camera is given to close in good order, before its process is killed."""


class CaptureProcess:
    """It dies with the thread that started it, so that thread must be the one to end it."""

    def __init__(self, source: str, identity: str) -> None:
        with ExitStack() as kept, _unnamed_memory() as memory:
            memory.truncate(SHARED_BYTES)
            self._shared = kept.enter_context(mmap.mmap(memory.fileno(), SHARED_BYTES))
            self._connection, theirs = Pipe()
            kept.enter_context(self._connection)
            with theirs:
                passed = theirs.fileno(), memory.fileno()
                program = [sys.executable, "-P", "-m", "handsay.camera.capture"]
                self._process = subprocess.Popen(
                    [*program, *map(str, passed), source, identity],
                    pass_fds=passed,
                    process_group=0,  # Ctrl-C is for the daemon.
                    stdin=subprocess.DEVNULL,
                    # Drivers complain at every attempt, which would wear the disk through the log.
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
            self._resources = kept.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(CLOSING_SECONDS)
        self._process.kill()
        self._process.wait()  # If the kernel holds it, a second one would be held too.

    def note(self, timeout_seconds: float) -> Note | None:
        """Raises `EOFError` or `OSError` once the process has ended."""
        return self._connection.recv() if self._connection.poll(timeout_seconds) else None

    def take(self, picture: Picture) -> Pixels:
        pixels = picture.pixels_in(self._shared).copy()
        self._connection.send_bytes(b"")
        return pixels


def _unnamed_memory() -> BinaryIO:
    if hasattr(os, "memfd_create"):  # Not on a Mac, nor in a Python built for older Linuxes.
        return os.fdopen(os.memfd_create("handsay-picture"), "r+b")
    return tempfile.TemporaryFile(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)
