"""The frame loop."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

from handsay.body.body import Body
from handsay.camera.frame import Frame
from handsay.desk.desk import Desk
from handsay.errors import HandsayError
from handsay.health import STUCK_SECONDS, Health
from handsay.landmarks import Landmarks
from handsay.preview import Preview, View
from handsay.supply import Stages
from handsay.watchdog import Watchdog

Result = TypeVar("Result")


class Pipeline:
    """The stages belong to the thread that calls `run`. Other threads reach them by `ask`."""

    def __init__(
        self, stages: Stages, desk: Desk, preview: Preview, health: Health, watchdog: Watchdog
    ) -> None:
        self._stages = stages
        self._body = Body()
        self._desk = desk
        self._preview = preview
        self._health = health
        self._watchdog = watchdog
        self._commands: SimpleQueue[tuple[Callable[[Desk], Any], Future[Any]]] = SimpleQueue()

    def run(self, source: Iterable[Frame | Landmarks]) -> None:
        for seen in source:
            view = self._look(seen)
            pose = self._body.follow(view.landmarks)
            self._desk.attend(view, pose, self._stages.read(pose))
            self._preview.show(view)
            self._health.loop_turned(isinstance(seen, Landmarks) or seen.pixels is not None)
            self._watchdog.feed()
            self._apply_commands()

    def ask(self, command: Callable[[Desk], Result]) -> Result:
        """From another thread: runs the command between two frames, and waits for it."""
        answer: Future[Result] = Future()
        self._commands.put((command, answer))
        try:
            return answer.result(STUCK_SECONDS)
        except TimeoutError:
            if not answer.cancel():
                return answer.result()
            raise HandsayError("Reading is stuck, so that was not done. Try again.") from None

    def _apply_commands(self) -> None:
        while not self._commands.empty():
            command, answer = self._commands.get()
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(command(self._desk))
                except HandsayError as refusal:
                    answer.set_exception(refusal)

    def _look(self, seen: Frame | Landmarks) -> View:
        if not self._desk.switches.current.camera_on:  # A picture may still be on its way.
            return View(None, Landmarks(seen.time))
        if isinstance(seen, Landmarks):  # A recording enters after vision.
            return View(None, seen)
        return View(seen.pixels, self._stages.track(seen))
