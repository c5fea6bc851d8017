"""What each stage costs on this machine."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from handsay.body.body import Body
from handsay.camera.frame import Frame
from handsay.landmarks import Landmarks
from handsay.language.sentence import compose
from handsay.reading.reader import Reader
from handsay.reading.tokens import Token
from handsay.vision.tracker import Tracker


def stage_costs(
    frames: Iterable[Frame | Landmarks],
    tracker: Tracker,
    reader: Reader,
    language: str,
    reached: Callable[[float], None],
) -> dict[str, list[float]]:
    """CPU seconds by stage, for each frame. Making the frames is not counted."""
    costs: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timed(stage: str) -> Iterator[None]:
        start = time.process_time()
        yield
        costs[stage].append(time.process_time() - start)

    body = Body()
    message: tuple[Token, ...] = ()
    for frame in frames:
        with timed("vision"):
            landmarks = frame if isinstance(frame, Landmarks) else tracker.track(frame)
        with timed("body"):
            pose = body.follow(landmarks)
        with timed("reading"):
            reading = reader.read(pose)
        with timed("language"):
            message += reading.tokens
            if reading.tokens or reading.letter:
                compose(message + reading.draft, language)
        message = () if reading.ended else message
        reached(frame.time)
    return dict(costs)
