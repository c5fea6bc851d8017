"""The newest picture and its landmarks, for whoever is watching."""

import threading
from dataclasses import dataclass

from handsay.camera.frame import Pixels
from handsay.landmarks import Landmarks


@dataclass(frozen=True, eq=False)
class View:
    pixels: Pixels | None
    landmarks: Landmarks


class Preview:
    """Showing a view only keeps a reference. Watchers do all the work, on their own threads."""

    def __init__(self) -> None:
        self._change = threading.Condition()
        self._view: View | None = View(None, Landmarks(0.0))

    def show(self, view: View | None) -> None:
        with self._change:
            self._view = view
            self._change.notify_all()

    def close(self) -> None:
        self.show(None)

    def after(self, seen: View | None, timeout_seconds: float) -> View | None:
        """The newest view, waiting a while for one that has not been seen. None once closed."""
        with self._change:
            self._change.wait_for(lambda: self._view is not seen, timeout_seconds)
            return self._view
