"""Frames from a camera as they happen: the newest only, and empty ticks while there is none."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from handsay.camera.frame import Frame, Pixels
from handsay.camera.link import RETRY_SECONDS, Opening, Picture, Trouble
from handsay.camera.process import CaptureProcess
from handsay.health import Health
from handsay.worker import working

TICK_SECONDS = 0.1
PATIENCE_SECONDS = 0.5
"""Longer than the slowest exposure, so that a dim room does not put ticks between frames."""
SILENT_SECONDS = 2.0
"""Longer than the capturing process takes to notice trouble itself. After this it is killed."""
OPENING_SECONDS = 15.0
"""Enough to load a camera's libraries from a cold memory card, and get a first picture."""


class LiveCamera:
    """Keeps a capturing process going, so that a slow loop drops frames and never lags."""

    def __init__(self, source: str, health: Health, wanted: threading.Event) -> None:
        self._source = source
        self._health = health
        self._wanted = wanted
        self._arrival = threading.Condition()
        self._newest: Frame | None = None
        self._start = time.monotonic()
        self._identity = ""

    @contextmanager
    def streaming(self) -> Iterator[Iterator[Frame]]:
        """A camera that is absent, or goes away, is reported and waited for."""
        self._health.working("camera", "Starting the camera.")
        with working("camera", self._keep_capturing):
            yield self._frames()

    def _frames(self) -> Iterator[Frame]:
        last_picture = -PATIENCE_SECONDS
        while True:
            patient = self._now() - last_picture < PATIENCE_SECONDS
            with self._arrival:
                self._arrival.wait_for(
                    lambda: self._newest, PATIENCE_SECONDS if patient else TICK_SECONDS
                )
                frame, self._newest = self._newest or Frame(self._now()), None
            if frame.pixels is not None:
                last_picture = frame.time
            yield frame

    def _keep_capturing(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            if not self._wanted.is_set():
                self._health.working("camera", "The camera is switched off.")
                if self._wanted.wait(TICK_SECONDS):
                    self._health.working("camera", "Starting the camera.")
                continue
            try:
                with CaptureProcess(self._source, self._identity) as process:
                    self._listen(process, stopping)
            except Exception as error:  # If this thread died, a blind box would seem well.
                self._health.failing("camera", f"Cannot start the camera: {error}.")
            if self._wanted.is_set():
                stopping.wait(RETRY_SECONDS)

    def _listen(self, process: CaptureProcess, stopping: threading.Event) -> None:
        """Until the process ends, falls silent or is no longer wanted."""
        deadline, explained = self._now() + OPENING_SECONDS, False
        while self._wanted.is_set() and not stopping.is_set():
            try:
                note = process.note(TICK_SECONDS)
                if isinstance(note, Picture):
                    self._hand_over(process.take(note))
            except (EOFError, OSError):
                note, deadline = None, 0.0
            match note:
                case Opening():
                    deadline = self._now() + OPENING_SECONDS
                case Picture():
                    deadline, explained = self._now() + SILENT_SECONDS, False
                    self._identity = note.identity
                    self._health.working("camera", f"Watching {note.name}.")
                case Trouble():
                    deadline, explained = self._now() + SILENT_SECONDS, True
                    self._health.failing("camera", note.detail)
                case None if self._now() > deadline:
                    if not explained:
                        self._health.failing("camera", "The camera has stopped. Check the cable.")
                    return

    def _hand_over(self, pixels: Pixels) -> None:
        with self._arrival:
            self._newest = Frame(self._now(), pixels)
            self._arrival.notify()

    def _now(self) -> float:
        return time.monotonic() - self._start
