"""This tracker and MediaPipe Hands, side by side on the same decoded frames.

    HANDSAY_DATASETS=... HANDSAY_REFERENCE_PYTHON=... python benchmarks/tracker.py [SET...]

A SET is a folder under `videos/`, or one of the synthesised scenes `empty` and `hands-down`.
"""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np

from handsay.camera.frame import Frame
from handsay.camera.video import Video
from handsay.landmarks import Floats, palm_length
from handsay.packs import open_pack
from handsay.vision.tracker import FEATURES, Tracker
from handsay_training.corpus import datasets

SIGNING = ["webcam", "sentences", "signs-dev"]
# The clips whose first frames, in which nobody signs yet, are looped.
IDLE = {"empty": "nobody-signing/one-by-one-*", "hands-down": "webcam/[AB]*"}
IDLE_FRAMES, IDLE_SECONDS, IDLE_RATE, NOISE_LEVELS = 2, 10, 30, 3


@dataclass
class Comparison:
    frames: int = 0
    our_seconds: float = 0.0
    reference_seconds: float = 0.0
    our_hands: int = 0
    misses: list[float] = field(default_factory=list)
    """For each reference hand, how far off ours is in true palm lengths; infinite for none."""
    errors: list[float] = field(default_factory=list)
    """For each one found, the same distance in palm lengths as they appear in the picture."""

    def add(self, ours: Floats, reference: Floats) -> None:
        """Pairs one frame's hands, nearest first, so that none of ours counts twice."""
        ours = ours[np.isfinite(ours[:, 0, 0])]
        self.frames += 1
        self.our_hands += len(ours)
        offsets = reference[:, np.newaxis, :, :2] - ours[:, :, :2]
        distances = np.linalg.norm(offsets, axis=-1).mean(axis=-1)
        paired = min(distances.shape)
        for _ in range(paired):
            row, column = divmod(int(distances.argmin()), len(ours))
            self.misses.append(distances[row, column] / palm_length(reference[row]))
            if self.misses[-1] < 1:
                self.errors.append(distances[row, column] / palm_length(reference[row, :, :2]))
            distances[row], distances[:, column] = np.inf, np.inf
        self.misses += [np.inf] * (len(reference) - paired)

    def found(self, within_palms: float = 1.0) -> float:
        return float(np.mean(np.less(self.misses, within_palms)))

    @property
    def median_error(self) -> float:
        return float(np.median(self.errors))

    def __add__(self, other: "Comparison") -> "Comparison":
        return Comparison(*(value + getattr(other, name) for name, value in vars(self).items()))


def compare(clips: Iterable[list[Frame]], reference_python: str) -> Comparison:
    """The two take turns clip by clip, so that a busy machine slows both alike."""
    tracker, result = Tracker(open_pack("tracker", FEATURES)), Comparison()
    command = [reference_python, str(Path(__file__).with_name("reference.py"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reference:
        assert reference.stdin is not None
        assert reference.stdout is not None
        for frames in clips:
            pictures = [frame.pixels for frame in frames if frame.pixels is not None]
            reference.stdin.write(f"{[len(pictures), *pictures[0].shape[:2]]}\n".encode())
            reference.stdin.writelines(picture.tobytes() for picture in pictures)
            reference.stdin.flush()
            answer = json.loads(reference.stdout.readline())
            result.reference_seconds += answer["seconds"]
            tracker.reset()
            start = time.process_time()
            tracked = [tracker.track(frame) for frame in frames]
            result.our_seconds += time.process_time() - start
            for ours, theirs in zip(tracked, answer["hands"], strict=True):
                result.add(ours.hands, np.array(theirs, np.float32).reshape(-1, 21, 3))
    return result


def decoded(pattern: str, limit: int | None = None) -> Iterator[list[Frame]]:
    for path in sorted(datasets().glob(f"videos/{pattern}")):
        if path.suffix in (".mp4", ".mkv"):
            with Video(path) as video:
                yield list(islice(video, limit))


def looped(frames: list[Frame]) -> list[Frame]:
    """Played to and fro, with sensor noise."""
    random = np.random.default_rng(0)
    pictures = [frame.pixels for frame in frames + frames[::-1] if frame.pixels is not None]
    loop = []
    for n in range(IDLE_SECONDS * IDLE_RATE):
        picture = pictures[n % len(pictures)]
        noisy = picture + NOISE_LEVELS * random.standard_normal(picture.shape, np.float32)
        loop.append(Frame(n / IDLE_RATE, noisy.clip(0, 255).astype(np.uint8)))
    return loop


def row(name: str, result: Comparison) -> str:
    ours, theirs = (
        1000 * s / result.frames for s in (result.our_seconds, result.reference_seconds)
    )
    cells = [name, str(result.frames), f"{theirs:.2f}", f"{ours:.2f}", f"{theirs / ours:.2f}×"]
    if result.errors:
        cells += [f"{result.found():.1%}", f"{result.found(0.5):.1%}", f"{result.median_error:.2%}"]
    else:
        cells += ["", "", ""]
    return f"| {' | '.join(cells)} | {result.our_hands} / {len(result.misses)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=[*SIGNING, *IDLE])
    python = os.environ.get("HANDSAY_REFERENCE_PYTHON", ".venv-reference/bin/python")
    results = {}
    for name in parser.parse_args().sets:
        idle = IDLE.get(name)
        clips = map(looped, decoded(idle, IDLE_FRAMES)) if idle else decoded(f"{name}/*")
        results[name] = compare(clips, python)
        if not results[name].frames:
            parser.error(f"There are no videos in {datasets() / 'videos' / name}.")
    if signing := [results[name] for name in SIGNING if name in results]:
        results["all signing"] = sum(signing, Comparison())
    print(
        "| Set | Frames | Reference, CPU ms | Ours | Ratio | Found within a palm | Within half "
        "| Median error | Hands, ours / reference |"
    )
    print("|---" * 9 + "|")
    for name, result in results.items():
        print(row(name, result))


if __name__ == "__main__":
    main()
