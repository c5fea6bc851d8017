"""Frames from a camera as they happen: the newest only, and empty ticks while there is none."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from handsay.camera.frame import Frame, Pixels
from handsay.errors import HandsayError
from handsay.health import Health
from handsay.worker import working

Capture = Callable[[], Pixels]
"""Waits for a camera's next picture, or raises `CameraError`."""
Connect = Callable[[], AbstractContextManager[Capture]]

TICK_SECONDS = 0.1
PATIENCE_SECONDS = 0.5
"""Longer than the slowest exposure, so that a dim room does not put ticks between frames."""
SILENT_SECONDS = 3.0
RECONNECT_SECONDS = 1.0


class CameraError(HandsayError):
    """A camera is absent, busy or has stopped."""


class LiveCamera:
    """Captures on a thread of its own, so that a slow loop drops frames and never lags."""

    def __init__(self, name: str, connect: Connect, health: Health) -> None:
        self._name = name
        self._connect = connect
        self._health = health
        self._arrival = threading.Condition()
        self._newest: Frame | None = None
        self._start = time.monotonic()
        self._connected = False

    @contextmanager
    def streaming(self) -> Iterator[Iterator[Frame]]:
        """A camera that is absent now is an error. One that goes away later is waited for."""
        connection = ExitStack()
        capture = connection.enter_context(self._connect())
        self._connected = True
        with working(
            "camera", lambda stopping: self._keep_capturing(connection, capture, stopping)
        ):
            yield self._frames()

    def _frames(self) -> Iterator[Frame]:
        last_picture = self._now()
        while True:
            patient = self._now() - last_picture < PATIENCE_SECONDS
            with self._arrival:
                self._arrival.wait_for(
                    lambda: self._newest, PATIENCE_SECONDS if patient else TICK_SECONDS
                )
                frame, self._newest = self._newest or Frame(self._now()), None
                if frame.pixels is not None:
                    last_picture = frame.time
                    self._health.working("camera", f"Watching {self._name}.")
                elif self._connected and frame.time - last_picture > SILENT_SECONDS:
                    self._health.failing(
                        "camera", f"No picture from {self._name}. Check the cable."
                    )
            yield frame

    def _keep_capturing(
        self, connection: ExitStack, capture: Capture | None, stopping: threading.Event
    ) -> None:
        while not stopping.is_set():
            try:
                with connection:
                    capture = capture or connection.enter_context(self._connect())
                    while not stopping.is_set():
                        self._hand_over(capture())
            except CameraError as error:
                with self._arrival:
                    capture, self._connected, self._newest = None, False, None
                    self._health.failing("camera", str(error))
                stopping.wait(RECONNECT_SECONDS)

    def _hand_over(self, pixels: Pixels) -> None:
        with self._arrival:
            self._newest, self._connected = Frame(self._now(), pixels), True
            self._arrival.notify()

    def _now(self) -> float:
        return time.monotonic() - self._start
