"""One input's landmarks, and whatever is made from them, each worked out only once."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from handsay.camera.frame import Frame
from handsay.landmarks import Landmarks
from handsay.packs import Shelf
from handsay.recordings import editions
from handsay.recordings.cache import Cache
from handsay.recordings.identity import content_of, stamp_of
from handsay.recordings.inputs import Progress, warn_of_damage
from handsay.recordings.npz import FRAME_SHAPES, PIECE_FRAMES, Arrays, is_recording, open_recording
from handsay.recordings.recording import Recording
from handsay.stages import open_tracker

if TYPE_CHECKING:
    from handsay.camera.video import Video

RUN_UP_SECONDS = 3.0
"""Tracked again before the place where a run resumes, to find the signer and both hands."""


class Library:
    """The cache, and the tracker whose landmarks it holds."""

    def __init__(self, cache: Cache, packs: Shelf) -> None:
        self.cache, self.packs = cache, packs
        self.edition = (
            editions.of_code("camera/video", "vision", "network", "landmarks"),
            editions.of_packs(packs, "tracker"),
            PIECE_FRAMES,
        )

    @contextmanager
    def open(self, path: Path, progress: Progress) -> Iterator["Footage"]:
        """`progress` is called before anything slow is done, and never if nothing is."""
        with ExitStack() as resources:
            footage = Footage(path, self, progress, resources)
            yield footage
        if footage.damaged:
            warn_of_damage(path, footage.end)


class Footage:
    def __init__(
        self, path: Path, library: Library, progress: Progress, resources: ExitStack
    ) -> None:
        self._path, self._library, self._resources = path, library, resources
        self._progress, self._cache = progress, library.cache
        self._stamp = stamp_of(path)
        self._stated_seconds = 0.0
        self.start, self.end = math.inf, -math.inf
        """The times of the first and last frames that have been read, now or in an earlier run."""
        self.damaged = False

    def landmarks(self) -> Iterator[Landmarks]:
        return chain.from_iterable(self.pieces())

    def pieces(self) -> Iterator[Recording]:
        """Once for each opening. A video is tracked only where the cache has no piece of it."""
        self._progress(0, 0)
        for piece in self._saved() if is_recording(self._path) else self._tracked():
            self.start = min(self.start, float(piece.time[0]))
            self.end = max(self.end, float(piece.time[-1]))
            self._progress(piece.time[-1], self._stated_seconds)
            yield piece

    def remembered(
        self, key: object, make: Callable[[], dict[str, Any]], compress: bool = False
    ) -> Arrays:
        """What `make` gave for this content and key, in this run or an earlier one."""
        if not self._cache.limit_bytes:
            return make()
        key = self._content, self._library.edition, key
        if kept := self._cache.get(key):
            start, end, self._stated_seconds, damaged = kept["extent"].tolist()
            self.start, self.end = min(self.start, start), max(self.end, end)
            self.damaged |= bool(damaged)
            return kept
        made = make()
        if stamp_of(self._path) == self._stamp:  # Or else it is still being recorded or copied.
            extent = self.start, self.end, self._stated_seconds, self.damaged
            self._cache.put(key, {**made, "extent": extent}, compress)
        return made

    @cached_property
    def _content(self) -> str:
        return content_of(self._path, self._cache, partial(self._progress, 0, 0))

    def _saved(self) -> Iterator[Recording]:
        with open_recording(self._path) as (pieces, self._stated_seconds):
            yield from pieces

    def _tracked(self) -> Iterator[Recording]:
        after = -math.inf
        for number in count():
            arrays = self.remembered(number, partial(self._track, after), compress=True)
            piece = Recording(*(arrays[name] for name in FRAME_SHAPES))
            if len(piece):
                after = float(piece.time[-1])
                yield piece
            if len(piece) < PIECE_FRAMES:
                return

    def _track(self, after: float) -> dict[str, Any]:
        video, seen = self._tracking
        video.skip_to(after - RUN_UP_SECONDS)
        piece = Recording.collect(islice((f for f in seen if f.time > after), PIECE_FRAMES))
        self.damaged |= video.damaged
        return vars(piece)

    @cached_property
    def _tracking(self) -> tuple["Video", Iterator[Landmarks]]:
        from handsay.camera.video import Video  # Slow to import, and not needed a second time.

        video = self._resources.enter_context(Video(self._path))
        follower, self._stated_seconds = open_tracker(self._library.packs), video.seconds
        progress = self._progress  # Not through `self`: a cycle would keep the tracker in memory.

        def track(frame: Frame) -> Landmarks:
            progress(frame.time, video.seconds)
            return follower.track(frame)

        return video, map(track, video)
