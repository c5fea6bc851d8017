"""What each stage costs on this machine."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from handsay.body.body import Body
from handsay.camera.frame import Frame
from handsay.landmarks import Landmarks
from handsay.language.sentence import compose
from handsay.reading.reader import Reader
from handsay.reading.tokens import Reading, Token
from handsay.vision.tracker import Tracker


class TimedStream:
    """Takes one stream through the stages that the daemon runs. Making frames is not counted."""

    def __init__(self, tracker: Tracker, reader: Reader, language: str = "ase") -> None:
        tracker.reset()
        self._tracker, self._body, self._reader, self._language = tracker, Body(), reader, language
        self._message: tuple[Token, ...] = ()
        self.tokens: list[Token] = []
        self.costs: dict[str, list[float]] = defaultdict(list)
        """CPU seconds over all threads: by stage, for each frame."""
        self.wall_seconds = 0.0

    @property
    def totals(self) -> list[float]:
        """CPU seconds for each frame."""
        return [sum(frame) for frame in zip(*self.costs.values(), strict=True)]

    def take(self, frame: Frame | Landmarks) -> Landmarks:
        start = time.perf_counter()
        with self._timed("vision"):
            landmarks = frame if isinstance(frame, Landmarks) else self._tracker.track(frame)
        with self._timed("body"):
            pose = self._body.follow(landmarks)
        with self._timed("reading"):
            reading = self._reader.read(pose)
        with self._timed("language"):
            self._say(reading)
        self.wall_seconds += time.perf_counter() - start
        return landmarks

    def finish(self) -> None:
        """Ends the stream, at the last frame's expense."""
        start = time.process_time()
        self._say(self._reader.finish())
        self.costs["reading"][-1] += time.process_time() - start

    def _say(self, reading: Reading) -> None:
        self.tokens += reading.tokens
        self._message += reading.tokens
        if reading.tokens or reading.letter:
            compose(self._message + reading.draft, self._language)
        if reading.ended:
            self._message = ()

    @contextmanager
    def _timed(self, stage: str) -> Iterator[None]:
        start = time.process_time()
        yield
        self.costs[stage].append(time.process_time() - start)
