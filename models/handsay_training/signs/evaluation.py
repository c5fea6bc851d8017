"""Measures the sign pack on people it never saw, through the stages that the device runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from handsay.body.body import Body
from handsay.landmarks import Landmarks
from handsay.packs import SHIPPED, Shelf
from handsay.reading.reader import Reader
from handsay.reading.signs.recogniser import Recogniser, example_strip
from handsay.reading.signs.strip import RATE, raised_hands, shown
from handsay.reading.tokens import Mode, Token
from handsay.recordings.inputs import landmarks_in
from handsay.recordings.recording import Recording
from handsay.stages import open_reader, open_recogniser, tokens_in
from handsay_training.corpus import Clip, datasets, load_clips
from handsay_training.signs.glosses import Glosses
from handsay_training.signs.scores import Marker
from handsay_training.signs.searches import Searches
from handsay_training.signs.streams import (
    LONGEST_FLUENT,
    Stream,
    at_rate,
    sentences,
    stream_of,
    tilted,
    trembling,
)
from handsay_training.signs.takes import make_takes

STUDIO = "signs/dev/wlasl-*.npz"
EVERY_DEV = "signs/dev/*.npz"
WEBCAM = "videos/webcam"
STREAMS = 150
TILT_DEGREES = 30


@dataclass(frozen=True)
class Accuracy:
    first: float
    among_five: float
    clips: int


@cache
def clips_in(pattern: str) -> list[Clip]:
    """A corpus file's clips, or a folder of videos named by gloss, through the tracker."""
    if pattern.endswith(".npz"):
        return load_clips(pattern)
    return [
        Clip(
            path.stem.split("-")[0].replace("_", " "),
            path.stem,
            pattern,
            Recording.collect(landmarks_in(path, lambda done, total: None)),
        )
        for path in sorted((datasets() / pattern).iterdir())
    ]


class SignEvaluation:
    """A vocabulary is `everyday`, `all`, or `wlasl-300`."""

    def __init__(self, packs: Path = SHIPPED, every: int = 1) -> None:
        """With `every`, only one listed clip in that many is read, for a quick check."""
        self._every = every
        self._packs = Shelf.over(packs)
        self.glosses = Glosses(
            name for names in self.recogniser().built_in.entries for name in names
        )
        self.marker = Marker(self.glosses)
        self._read: dict[tuple[str, str, Mode], list[tuple[Clip, list[Token]]]] = {}

    def reader(self, vocabulary: str = "everyday", mode: Mode = Mode.SIGNS) -> Reader:
        return open_reader(mode, vocabulary=_setting(vocabulary), packs=self._packs)

    def recogniser(self, vocabulary: str = "everyday") -> Recogniser:
        return open_recogniser(vocabulary=_setting(vocabulary), packs=self._packs)

    def listed(self, pattern: str, vocabulary: str) -> list[Clip]:
        """The clips whose gloss is in the vocabulary."""
        labels = self.recogniser(vocabulary).labels
        clips = [c for c in clips_in(pattern) if labels.keys() & self.glosses.numbers(c.label)]
        return clips[:: self._every]

    def read(
        self, pattern: str, vocabulary: str = "everyday", mode: Mode = Mode.SIGNS
    ) -> list[tuple[Clip, list[Token]]]:
        key = pattern, vocabulary, mode
        if key not in self._read:
            reader, clips = self.reader(vocabulary, mode), self.listed(pattern, vocabulary)
            self._read[key] = [(clip, tokens_in(clip.recording, reader)) for clip in clips]
        return self._read[key]

    def streaming(
        self, pattern: str, vocabulary: str = "everyday", mode: Mode = Mode.SIGNS
    ) -> Accuracy:
        """A clip is right only if it yields exactly one token, and that token is right."""
        read = self.read(pattern, vocabulary, mode)
        first = [self.marker.first(tokens, clip.label) for clip, tokens in read]
        five = [self.marker.among_five(tokens, clip.label) for clip, tokens in read]
        return Accuracy(_share(first), _share(five), len(read))

    def whole(self, pattern: str, vocabulary: str = "everyday") -> Accuracy:
        """With each clip given to the encoder as one segment."""
        recogniser = self.recogniser(vocabulary)
        marks = []
        for clip in self.listed(pattern, vocabulary):
            strip = example_strip(clip.recording)
            ranked = recogniser.match(strip).ranked if len(strip) else ()
            marks.append([self.marker.same(one.label, clip.label) for one in ranked])
        return Accuracy(
            _share([any(m[:1]) for m in marks]), _share(list(map(any, marks))), len(marks)
        )

    def sureness(self) -> tuple[float, float]:
        """The share of sure tokens that are right, and of tokens that are sure."""
        marked = [(t, clip.label) for clip, tokens in self.read(EVERY_DEV) for t in tokens]
        right = [self.marker.same(token.label, truth) for token, truth in marked if token.sure]
        return _share(right), len(right) / len(marked)

    def sure_outside(self) -> float:
        """The share of signs outside `everyday` that give a sure token."""
        inside, reader = self.recogniser().labels.keys(), self.reader()
        outside = [c for c in clips_in(EVERY_DEV) if not inside & self.glosses.numbers(c.label)]
        outside = outside[:: self._every]
        return _share([any(t.sure for t in tokens_in(c.recording, reader)) for c in outside])

    def lost_to_tilt(self) -> float:
        """Clips lean left and right by turns."""
        return self._lost(lambda n, recording: tilted(recording, TILT_DEGREES * (-1) ** n))

    def lost_to_tremor(self) -> float:
        return self._lost(lambda n, recording: trembling(recording, np.random.default_rng(n)))

    def lost_at_rate(self, rate: float) -> float:
        """To a machine that manages only `rate` frames a second."""
        return self._lost(lambda n, recording: at_rate(recording, rate))

    def _lost(self, change: Callable[[int, Recording], Recording]) -> float:
        reader = self.reader()
        right = [
            self.marker.first(tokens_in(change(number, clip.recording), reader), clip.label)
            for number, (clip, _) in enumerate(self.read(EVERY_DEV))
        ]
        return self.streaming(EVERY_DEV).first - _share(right)

    def gesture_tokens(self, mode: Mode = Mode.SIGNS) -> tuple[float, float]:
        """Sure tokens, and all tokens, for each minute of speakers gesturing."""
        clips, reader = clips_in("not-signing/gestures.npz"), self.reader(mode=mode)
        tokens = [token for clip in clips for token in tokens_in(clip.recording, reader)]
        minutes = sum(float(np.ptp(clip.recording.time)) for clip in clips) / 60
        return sum(token.sure for token in tokens) / minutes, len(tokens) / minutes

    def _streams(self, fluent: bool) -> list[Stream]:
        rng, takes = np.random.default_rng(0), make_takes(self.listed(STUDIO, "everyday"))
        longest = LONGEST_FLUENT if fluent else 6
        return [stream_of(parts, rng, fluent) for parts in sentences(takes, STREAMS, rng, longest)]

    def stream_error(self, fluent: bool = False) -> float:
        """Word error on signs joined without rests, and if `fluent`, shortened and blended."""
        reader, streams = self.reader(), self._streams(fluent)
        errors = sum(
            self.marker.word_errors(tokens_in(one.recording, reader), [t.label for t in one.takes])
            for one in streams
        )
        return errors / sum(len(one.takes) for one in streams)

    def searches(self) -> Searches:
        """In the joined streams, with examples by the other dev signers."""
        examples = make_takes(self.listed(STUDIO, "everyday"))
        return Searches(self._streams(False), examples, self.recogniser(), self.glosses)

    def delays(self) -> tuple[float, float]:
        """Median seconds from a stroke's end until its label is on show for good, and is final."""
        reader = self.reader()
        right = [c for c, tokens in self.read(STUDIO) if self.marker.first(tokens, c.label)]
        shown_after, final_after = np.median([_delays(clip, reader) for clip in right], axis=0)
        return float(shown_after), float(final_after)


def _delays(clip: Clip, reader: Reader) -> tuple[float, float]:
    (take,) = make_takes([clip])
    pause = Landmarks(0)
    frames = [*clip.recording]
    frames += [replace(pause, time=frames[-1].time + row / RATE) for row in range(1, RATE)]
    poses = list(map(Body().follow, frames))
    raised_at = next(pose.time for pose in poses if shown(raised_hands(pose)))
    ended_at = raised_at + take.last / RATE
    labels: list[str] = []
    shown_at = final_at = poses[-1].time
    for pose in poses:
        reading = reader.read(pose)
        if (now := [token.label for token in (*reading.tokens, *reading.draft)]) != labels:
            labels, shown_at = now, pose.time
        if reading.tokens:
            final_at = pose.time
            break
    reader.finish()
    return shown_at - ended_at, final_at - ended_at


def _setting(vocabulary: str) -> str:
    return str(datasets() / "signs/wlasl-300.txt") if vocabulary == "wlasl-300" else vocabulary


def _share(marks: Sequence[bool]) -> float:
    return sum(marks) / len(marks)
