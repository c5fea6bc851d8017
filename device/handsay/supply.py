"""Keeps the frame loop supplied with a tracker and a reader as packs, signs and the mode change."""

import threading
from dataclasses import replace
from queue import SimpleQueue

from handsay.body.pose import Pose
from handsay.camera.frame import Frame
from handsay.errors import HandsayError
from handsay.health import Health
from handsay.landmarks import Landmarks
from handsay.packs import Shelf
from handsay.reading.example import Example
from handsay.reading.reader import Reader
from handsay.reading.tokens import Mode, MotionState, Reading
from handsay.settings import ReadingSettings
from handsay.stages import open_reader, open_tracker
from handsay.store.examples import ExampleTable
from handsay.vision.tracker import Tracker

POLL_SECONDS = 0.25
RETRY_SECONDS = 5.0


class Stages:
    """The frame loop's side. With no tracker or no reader it sees nothing, and still turns."""

    def __init__(self, first_mode: Mode) -> None:
        self.first_mode = first_mode
        self._arrivals: SimpleQueue[Tracker | tuple[Reader, Mode]] = SimpleQueue()
        self._tracker: Tracker | None = None
        self._reader: Reader | None = None
        self.mode = first_mode
        self._waiting: tuple[Reader, Mode] | None = None
        self._at_rest = True

    def deliver(self, stage: Tracker | tuple[Reader, Mode]) -> None:
        """From any thread."""
        self._arrivals.put(stage)

    def track(self, frame: Frame) -> Landmarks:
        self._take_arrivals()
        return self._tracker.track(frame) if self._tracker else Landmarks(frame.time)

    def read(self, pose: Pose) -> Reading:
        """A sign in progress is finished by the reader that began it."""
        self._take_arrivals()
        left = Reading(MotionState.ABSENT)
        if self._waiting and (self._at_rest or self._waiting[1] is not self.mode):
            left = self.finish()
            (self._reader, self.mode), self._waiting = self._waiting, None
        reading = self._reader.read(pose) if self._reader else Reading(MotionState.ABSENT)
        self._at_rest = reading.state is not MotionState.MOVING and not reading.draft
        return replace(reading, tokens=left.tokens + reading.tokens) if left.tokens else reading

    def finish(self) -> Reading:
        return self._reader.finish() if self._reader else Reading(MotionState.ABSENT)

    def _take_arrivals(self) -> None:
        while not self._arrivals.empty():
            if isinstance(stage := self._arrivals.get(), Tracker):
                self._tracker = stage
            else:
                self._waiting = stage


class Supply:
    """Opens stages away from the frame loop, whenever what they are made of has changed."""

    def __init__(
        self,
        reading: ReadingSettings,
        packs: Shelf,
        examples: ExampleTable,
        stages: Stages,
        health: Health,
    ) -> None:
        self._reading, self._packs, self._examples = reading, packs, examples
        self._stages, self._health = stages, health
        self._lock = threading.Lock()
        self._revision: object = None
        self._problems: list[str] = []
        self._tracker_of: object = None
        self._reader_of: object = None
        """What each was last opened from."""
        self._taught = 0
        self._woken = threading.Event()
        self._closed = False

    def want_mode(self, mode: Mode) -> None:
        self._reading = replace(self._reading, mode=mode)
        self._woken.set()

    def watch(self, stopping: threading.Event) -> None:
        while not self._closed:
            self._woken.wait(POLL_SECONDS if self.refresh() else RETRY_SECONDS)
            self._woken.clear()

    def close(self) -> None:
        self._closed = True
        self._woken.set()

    def refresh(self) -> bool:
        """Whether all is well. What is noted comes first, so a change meanwhile is seen again."""
        with self._lock:
            packs = self._check_packs()
            try:
                if packs != self._tracker_of:
                    self._stages.deliver(open_tracker(self._packs))
                    self._tracker_of = packs
                self._refresh_reader(packs)
            except HandsayError as error:
                self._health.failing("reader", str(error))
                return False
            return not self._problems

    def _check_packs(self) -> object:
        if (revision := self._packs.revision()) != self._revision or self._problems:
            self._revision, self._problems = revision, self._packs.problems()
            if self._problems:
                self._health.failing("packs", " ".join(self._problems))
            else:
                self._health.working("packs", "Whole.")
        return revision, self._problems

    def _refresh_reader(self, packs: object) -> None:
        reading = self._reading
        examples: list[Example] = []
        try:
            if (makings := (packs, reading, self._examples.revision())) != self._reader_of:
                examples = self._examples.all()
                self._deliver(reading, examples)
                self._reader_of, self._taught = makings, len({one.name for one in examples})
        except HandsayError:
            if self._reader_of is None:  # The language's usual signs are better than none.
                self._deliver(ReadingSettings(language=reading.language), examples)
                self._reader_of = "the defaults"
            raise
        self._health.working("reader", f"Taught signs: {self._taught}.")

    def _deliver(self, reading: ReadingSettings, examples: list[Example]) -> None:
        reader = open_reader(**vars(reading), examples=examples, packs=self._packs)
        self._stages.deliver((reader, reading.mode))
