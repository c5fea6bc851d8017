"""Teaching a sign at the desk: three takes, each after a countdown, and then a try-out."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from enum import StrEnum

from handsay.desk.trail import Trail
from handsay.events import Events
from handsay.reading.tokens import MotionState, Reading, Token
from handsay.recordings.recording import Recording

TAKES = 3
COUNTDOWN_SECONDS = 3.0
LEAD_SECONDS = 0.3
"""Kept from before the hands are seen to be up."""
SHORTEST_SECONDS = 0.3
DOWN_SECONDS = 0.7
"""Hands down for this long end a take."""
STILL_SECONDS = 1.5
"""So do still hands, for a signer who cannot lower them, and for a letter."""
LONGEST_SECONDS = 8.0
ABANDONED_SECONDS = 20.0
"""No message is sent during a lesson, so one that is left alone must end."""
TRYING_SECONDS = 60.0
PAUSE_SECONDS = 5.0
"""After a long try-out, a pause ends it. It never ends in the middle of practice."""


class Step(StrEnum):
    NONE = "none"
    COUNTDOWN = "countdown"
    RECORDING = "recording"
    CHECKING = "checking"
    TRYING = "trying"
    FAILED = "failed"


@dataclass(frozen=True)
class Progress:
    """Standing."""

    step: Step = Step.NONE
    name: str = ""
    take: int = 0
    seconds: int = 0
    remarks: tuple[str, ...] = ()
    heard: tuple[Token, ...] = ()


Keep = Callable[[Sequence[Recording]], Future[tuple[str, ...]]]
"""Checks and saves the takes on another thread, and gives remarks on them."""


class Lesson:
    """Belongs to the frame loop."""

    def __init__(self, trail: Trail, events: Events) -> None:
        self._trail, self._events = trail, events
        self.progress = Progress()
        self._keep: Keep | None = None
        self._keeping: Future[tuple[str, ...]] | None = None
        self._takes: list[Recording] = []
        self._now = self._step_began = self._active_at = self._moved_at = 0.0
        self._raised_from: float | None = None
        events.publish(self.progress, standing=True)

    @property
    def running(self) -> bool:
        return self.progress.step not in (Step.NONE, Step.FAILED)

    def start(self, name: str, keep: Keep) -> None:
        self._keep, self._takes = keep, []
        self._count_down(Progress(name=name))

    def end(self) -> None:
        self._takes = []
        self._show(Progress())

    def follow(self, reading: Reading, now: float) -> None:
        self._now, progress = now, self.progress
        if not reading.state.hands_down:
            self._active_at = now
        match progress.step:
            case Step.COUNTDOWN:
                seconds = math.ceil(self._step_began + COUNTDOWN_SECONDS - now)
                step = Step.COUNTDOWN if seconds > 0 else Step.RECORDING
                self._show(replace(progress, step=step, seconds=max(seconds, 0)))
            case Step.RECORDING:
                self._record(reading.state)
            case Step.CHECKING if self._keeping and self._keeping.done():
                if error := self._keeping.exception():
                    self._fail(str(error))
                else:
                    self._show(replace(progress, step=Step.TRYING, remarks=self._keeping.result()))
            case Step.TRYING | Step.FAILED:
                idle = now - max(self._active_at, self._step_began)
                long = now - self._step_began > TRYING_SECONDS
                if idle > (PAUSE_SECONDS if long else ABANDONED_SECONDS):
                    self.end()
                elif reading.tokens and self.running:
                    self._show(replace(progress, heard=reading.tokens))

    def _record(self, state: MotionState) -> None:
        now, start = self._now, self._raised_from
        if state is MotionState.MOVING or start is None:
            self._moved_at = now
        if start is None:
            if not state.hands_down:
                self._raised_from = now
            elif now - self._step_began > ABANDONED_SECONDS:
                self._fail("No raised hand was seen. Keep your hands and face in the picture.")
        elif now - self._active_at >= DOWN_SECONDS and self._active_at - start < SHORTEST_SECONDS:
            self._raised_from = None  # Only a glimpse.
        elif now - self._active_at >= DOWN_SECONDS or now - start >= LONGEST_SECONDS:
            self._take(start, now)
        elif now - self._moved_at >= STILL_SECONDS:
            self._take(start, self._moved_at + DOWN_SECONDS)

    def _take(self, start: float, end: float) -> None:
        self._takes += filter(None, [self._trail.clip(start - LEAD_SECONDS, end)])
        if len(self._takes) < TAKES:
            self._count_down(self.progress)
        elif self._keep:
            self._keeping = self._keep(self._takes)
            self._show(replace(self.progress, step=Step.CHECKING))

    def _count_down(self, progress: Progress) -> None:
        self._raised_from, self._step_began = None, self._now
        take, seconds = len(self._takes) + 1, round(COUNTDOWN_SECONDS)
        self._show(replace(progress, step=Step.COUNTDOWN, take=take, seconds=seconds))

    def _fail(self, reason: str) -> None:
        self._show(replace(self.progress, step=Step.FAILED, remarks=(reason,)))

    def _show(self, progress: Progress) -> None:
        if progress != self.progress:
            if progress.step is not self.progress.step:
                self._step_began = self._now
            self.progress = progress
            self._events.publish(progress, standing=True)
