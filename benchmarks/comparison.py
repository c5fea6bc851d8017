"""What the tracker is judged against: MediaPipe's hands, and the glosses that name the videos."""

import json
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np

from handsay.camera.frame import Frame
from handsay.camera.video import Video
from handsay.landmarks import Floats, palm_length
from handsay.reading.tokens import Token
from handsay.stages import open_recogniser
from handsay_training.corpus import datasets
from handsay_training.signs.evaluation import SignEvaluation

Reference = Callable[[Sequence[Frame]], tuple[list[Floats], float]]
"""Gives the hands (N, 21, 3) in each frame of a clip, and the CPU seconds that it took."""


@dataclass
class Agreement:
    our_hands: int = 0
    misses: list[float] = field(default_factory=list)
    """For each reference hand, how far off ours is in true palm lengths; infinite for none."""
    errors: list[float] = field(default_factory=list)
    """For each one found, the same distance in palm lengths as they appear in the picture."""
    doubled: int = 0
    """Misses that are the reference's second report of a hand that was found."""

    def add(self, ours: Floats, reference: Floats) -> None:
        """Pairs one frame's hands, nearest first, so that none of ours counts twice."""
        ours, known = ours[np.isfinite(ours[:, 0, 0])], len(self.errors)
        self.our_hands += len(ours)
        distances = _apart(reference[:, np.newaxis], ours)
        paired = min(distances.shape)
        for _ in range(paired):
            row, column = divmod(int(distances.argmin()), len(ours))
            self.misses.append(distances[row, column] / palm_length(reference[row]))
            if self.misses[-1] < 1:
                self.errors.append(distances[row, column] / palm_length(reference[row, :, :2]))
            distances[row], distances[:, column] = np.inf, np.inf
        self.misses += [np.inf] * (len(reference) - paired)
        if len(reference) == 2 and len(self.errors) == known + 1:
            self.doubled += bool(_apart(*reference) < palm_length(reference).max() / 2)

    def found(self, within_palms: float = 1.0) -> float:
        return float(np.mean(np.less(self.misses, within_palms)))

    @property
    def found_of_distinct(self) -> float:
        return len(self.errors) / (len(self.misses) - self.doubled)

    @property
    def median_error(self) -> float:
        return float(np.median(self.errors))


def _apart(hands: Floats, others: Floats) -> Floats:
    distances: Floats = np.linalg.norm((hands - others)[..., :2], axis=-1).mean(axis=-1)
    return distances


@contextmanager
def reference(python: str) -> Iterator[Reference]:
    def run(frames: Sequence[Frame]) -> tuple[list[Floats], float]:
        assert process.stdin is not None
        assert process.stdout is not None
        pictures = [frame.pixels for frame in frames if frame.pixels is not None]
        process.stdin.write(f"{[len(pictures), *pictures[0].shape[:2]]}\n".encode())
        process.stdin.writelines(picture.tobytes() for picture in pictures)
        process.stdin.flush()
        answer = json.loads(process.stdout.readline())
        hands = [np.array(found, np.float32).reshape(-1, 21, 3) for found in answer["hands"]]
        return hands, answer["seconds"]

    command = [python, str(Path(__file__).with_name("reference.py"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield run


def decoded(pattern: str, limit: int | None = None) -> Iterator[tuple[str, list[Frame]]]:
    """The gloss and the frames of each video that matches, under `videos/`."""
    for path in sorted(datasets().glob(f"videos/{pattern}")):
        if path.suffix in (".mp4", ".mkv"):
            with Video(path) as video:
                yield path.stem.split("-")[0].replace("_", " "), list(islice(video, limit))


class Marking:
    """As the sign pack is marked, in the default vocabulary."""

    def __init__(self) -> None:
        self._evaluation, self._labels = SignEvaluation(), open_recogniser().labels.keys()

    def counts(self, gloss: str) -> bool:
        return not self._labels.isdisjoint(self._evaluation.glosses.numbers(gloss))

    def right(self, tokens: Sequence[Token], gloss: str) -> bool:
        return self._evaluation.marker.first(tokens, gloss)


def table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
