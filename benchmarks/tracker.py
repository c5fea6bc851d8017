"""The whole pipeline and MediaPipe Hands, side by side on the same decoded frames.

    HANDSAY_DATASETS=... HANDSAY_REFERENCE_PYTHON=... python benchmarks/tracker.py [SET...]

A SET is a folder under `videos/`, or one of the synthesised scenes `empty` and `hands-down`.
"""

import argparse
import os
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from comparison import Agreement, Marking, Reference, decoded, reference, table

from handsay.camera.frame import Frame
from handsay.costs import TimedStream
from handsay.landmarks import Floats, Landmarks, absent
from handsay.stages import open_reader, open_tracker, tokens_in

SIGNING, ALL_SIGNING = ["webcam", "sentences", "signs-dev"], "all signing"
# The clips whose first frames, in which nobody signs yet, are looped.
IDLE = {"empty": "nobody-signing/one-by-one-*", "hands-down": "webcam/[AB]*"}
IDLE_FRAMES, IDLE_SECONDS, WAIT_SECONDS, RATE = 2, 20.0, 1.0, 30
NOISE_LEVELS, NOISY_PICTURES = 3, 12
# The reference must keep a hand for this many frames for it to count as having appeared.
STEADY_FRAMES = 3


@dataclass
class Result:
    frames: int = 0
    seconds: dict[str, float] = field(default_factory=lambda: {"reference": 0, "vision": 0})
    agreement: Agreement = field(default_factory=Agreement)
    marks: Counter[str] = field(default_factory=Counter)
    """How many clips count, and how many of them are read right in each way."""
    delays: list[float] = field(default_factory=list)


class Contest:
    """The two take turns clip by clip, so that a busy machine slows both alike."""

    def __init__(self, mediapipe: Reference, slowdown: float) -> None:
        self._mediapipe, self._slowdown = mediapipe, slowdown
        self._tracker, self._reader, self._marking = open_tracker(), open_reader(), Marking()
        self.results: dict[str, Result] = {}

    def add(self, name: str, gloss: str, frames: list[Frame]) -> None:
        theirs, reference_seconds = self._mediapipe(frames)
        stream = TimedStream(self._tracker, self._reader)
        ours = [stream.take(frame) for frame in frames]
        stream.finish()
        spent = {stage: sum(each) for stage, each in stream.costs.items()}
        for row in (name, ALL_SIGNING) if name in SIGNING else (name,):
            result = self.results.setdefault(row, Result())
            result.frames += len(frames)
            for stage, seconds in (spent | {"reference": reference_seconds}).items():
                result.seconds[stage] = result.seconds.get(stage, 0) + seconds
            for landmarks, hands in zip(ours, theirs, strict=True):
                result.agreement.add(landmarks.hands, hands)
        if name not in IDLE and name != "sentences" and self._marking.counts(gloss):
            readings = {
                "reference": tokens_in(map(_with_hands, ours, theirs), self._reader),
                "ours": stream.tokens,
                "slowed": self._slowed(frames).tokens,
            }
            right = [way for way, tokens in readings.items() if self._marking.right(tokens, gloss)]
            self.results[name].marks.update(["clips", *right])
            self.results[name].delays += self._delay(frames, theirs)

    def _slowed(self, frames: list[Frame]) -> TimedStream:
        """Each frame is charged a multiple of its CPU time, and then the newest is handed over."""
        stream, times = TimedStream(self._tracker, self._reader), [frame.time for frame in frames]
        now, number = times[0], 0
        while number < len(frames):
            stream.take(frames[number])
            cost = sum(each[-1] for each in stream.costs.values())
            now = max(now, times[number]) + self._slowdown * cost
            number = max(bisect_right(times, now) - 1, number + 1)
        stream.finish()
        return stream

    def _delay(self, frames: list[Frame], theirs: list[Floats]) -> list[float]:
        """From the frame in which the reference gains a hand until we have one, CPU included."""
        seen = [len(hands) > 0 for hands in theirs]
        steady = (n for n in range(len(seen)) if sum(seen[n : n + STEADY_FRAMES]) == STEADY_FRAMES)
        appears = next(steady, 0)
        if not appears or seen[0]:
            return []
        stream = TimedStream(self._tracker, self._reader)
        for frame in looped(frames[:1], WAIT_SECONDS):
            stream.take(replace(frame, time=frames[0].time + frame.time - WAIT_SECONDS))
        delay = np.inf
        for number, frame in enumerate(frames):
            if np.isfinite(stream.take(frame).hands).any() and number >= appears:
                delay = frame.time - frames[appears].time + stream.totals[-1]
                break
        stream.finish()
        return [delay]


def _with_hands(ours: Landmarks, hands: Floats) -> Landmarks:
    """MediaPipe Hands finds no face, so it is given ours."""
    return replace(ours, hands=np.concatenate([hands, absent(2 - len(hands), 21, 3)]))


def looped(frames: Sequence[Frame], seconds: float) -> list[Frame]:
    """Played to and fro, with sensor noise."""
    random = np.random.default_rng(0)
    clean = [frame.pixels for frame in (*frames, *frames[::-1]) if frame.pixels is not None]
    noise = NOISE_LEVELS * random.standard_normal(clean[0].shape, np.float32)
    noisy = [
        (clean[n % len(clean)] + np.roll(noise, 17 * n, axis=0)).clip(0, 255).astype(np.uint8)
        for n in range(NOISY_PICTURES)
    ]
    return [Frame(n / RATE, noisy[n % len(noisy)]) for n in range(round(seconds * RATE))]


def cost_row(name: str, result: Result) -> list[object]:
    each = {stage: 1000 * seconds / result.frames for stage, seconds in result.seconds.items()}
    theirs, agreement = each.pop("reference"), result.agreement
    ours = sum(each.values())
    costs = [f"{theirs:.2f}", f"{each['vision']:.2f}", f"{ours:.2f}", f"{theirs / ours:.2f}×"]
    hands = ["", "", "", ""]
    if agreement.errors:
        shares = agreement.found(), agreement.found_of_distinct, agreement.found(0.5)
        hands = [*(f"{share:.1%}" for share in shares), f"{agreement.median_error:.2%}"]
    return [name, result.frames, *costs, *hands, f"{agreement.our_hands} / {len(agreement.misses)}"]


def accuracy_row(name: str, result: Result) -> list[object]:
    clips, theirs, ours, slowed = map(
        result.marks.__getitem__, ("clips", "reference", "ours", "slowed")
    )
    lost = (f"{100 * fewer / clips:.1f}" for fewer in (theirs - ours, ours - slowed))
    delays = "No hand enters"
    if result.delays:
        quantiles = 1000 * np.quantile(result.delays, (0.5, 0.9, 1), method="higher")
        delays = f"{'; '.join(f'{ms:.0f}' for ms in quantiles)} ({len(result.delays)} clips)"
    return [name, clips, theirs, ours, next(lost), slowed, next(lost), delays]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=[*SIGNING, *IDLE])
    parser.add_argument("--slowdown", type=float, default=6, help="of the simulated slow machine")
    arguments = parser.parse_args()
    python = os.environ.get("HANDSAY_REFERENCE_PYTHON", ".venv-reference/bin/python")
    with reference(python) as mediapipe:
        contest = Contest(mediapipe, arguments.slowdown)
        for name in arguments.sets:
            idle = IDLE.get(name)
            for gloss, frames in decoded(idle, IDLE_FRAMES) if idle else decoded(f"{name}/*"):
                contest.add(name, gloss, looped(frames, IDLE_SECONDS) if idle else frames)
            if name not in contest.results:
                parser.error(f"There are no videos for {name}.")
    results = sorted(contest.results.items(), key=lambda item: item[0] == ALL_SIGNING)
    heads = ["Set", "Frames", "Reference, CPU ms", "Our tracker", "Our pipeline", "Ratio", "Found"]
    heads += ["Of distinct hands", "Within half a palm", "Median error", "Hands, ours / reference"]
    print(table(heads, [cost_row(*item) for item in results]))
    heads = ["Set", "Clips", "Right from the reference's hands", "From ours", "Points lost"]
    heads += [f"Slowed {arguments.slowdown:g}×", "Points lost"]
    heads += ["Hand appears to landmarks, ms: median; 9 in 10; worst"]
    print(table(heads, [accuracy_row(name, result) for name, result in results if result.marks]))


if __name__ == "__main__":
    main()
