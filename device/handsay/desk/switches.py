"""The mode and the pause."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

from handsay.events import Events
from handsay.reading.tokens import Mode
from handsay.store.state import Kept, StateTable


@dataclass(frozen=True)
class Controls:
    """Standing."""

    mode: Mode
    paused: bool = False
    waking_sign: str | None = None
    """A sign made the pause, so the camera stays on to see it again."""

    @property
    def camera_on(self) -> bool:
        return not self.paused or self.waking_sign is not None


class Switches:
    """Changed by the frame loop alone. The pause survives a restart, and the mode does not."""

    def __init__(
        self, mode: Mode, table: StateTable, events: Events, want_mode: Callable[[Mode], None]
    ) -> None:
        self._events, self._want_mode = events, want_mode
        self.kept = Kept(table, "pause")
        self.camera_wanted = threading.Event()
        self.usual_mode = mode
        self._set(Controls(mode, **self.kept.value or {}))

    def use_mode(self, mode: Mode) -> None:
        if mode is not self.current.mode:
            self._want_mode(mode)
            self._set(replace(self.current, mode=mode))

    def pause(self, paused: bool, by_sign: str | None = None) -> None:
        pause = {"paused": paused, "waking_sign": by_sign if paused else None}
        self.kept.set(pause)
        self._set(Controls(self.current.mode, paused, by_sign if paused else None))

    def _set(self, controls: Controls) -> None:
        self.current = controls
        if controls.camera_on:
            self.camera_wanted.set()
        else:
            self.camera_wanted.clear()
        self._events.publish(controls, standing=True)
