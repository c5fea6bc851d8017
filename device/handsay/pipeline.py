"""The frame loop."""

from collections.abc import Callable, Iterable
from queue import SimpleQueue

from handsay.body.body import Body
from handsay.camera.frame import Frame
from handsay.conversation.conversation import Conversation
from handsay.health import Health
from handsay.landmarks import Landmarks
from handsay.preview import Preview, View
from handsay.reading.reader import Reader
from handsay.vision.tracker import Tracker


class Pipeline:
    """The stages belong to the thread that calls `run`. Other threads reach them by commands."""

    def __init__(
        self,
        tracker: Tracker,
        reader: Reader,
        conversation: Conversation,
        preview: Preview,
        health: Health,
    ) -> None:
        self._tracker = tracker
        self._body = Body()
        self._reader = self._next_reader = reader
        self._conversation = conversation
        self._preview = preview
        self._health = health
        self._commands: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def run(self, source: Iterable[Frame | Landmarks]) -> None:
        for seen in source:
            self._apply_commands()
            view = self._look(seen)
            pose = self._body.follow(view.landmarks)
            self._conversation.update(self._reader.read(pose))
            self._preview.show(view)
            self._health.loop_turned(isinstance(seen, Landmarks) or seen.pixels is not None)

    def use_reader(self, reader: Reader) -> None:
        """From any thread. A message in progress is finished by the reader that began it."""

        def command() -> None:
            self._next_reader = reader

        self._commands.put(command)

    def _apply_commands(self) -> None:
        while not self._commands.empty():
            self._commands.get()()
        if self._conversation.between_messages:
            self._reader = self._next_reader

    def _look(self, seen: Frame | Landmarks) -> View:
        if isinstance(seen, Landmarks):  # A recording enters after vision.
            return View(None, seen)
        return View(seen.pixels, self._tracker.track(seen))
