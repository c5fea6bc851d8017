"""Whatever file a user names, as frames or as landmarks."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from handsay.camera.frame import Frame
from handsay.errors import InputError
from handsay.landmarks import Landmarks
from handsay.packs import AS_SHIPPED, Shelf
from handsay.recordings.npz import is_recording, open_recording

log = logging.getLogger(__name__)

Progress = Callable[[float, float], None]
"""Is told the seconds done and the seconds in all, which are 0 if unknown."""

SOUGHT_SUFFIXES = {
    *(".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".wmv", ".asf", ".flv", ".ogv"),
    *(".mpg", ".mpeg", ".vob", ".mod", ".ts", ".mts", ".m2ts", ".mxf", ".dv", ".gif", ".npz"),
}
"""What is taken from a folder. A file that is named outright is known by its content."""


@contextmanager
def open_frames(path: Path) -> Iterator[tuple[Iterable[Frame | Landmarks], float]]:
    """A file's frames, of which there is at least one, and its length in seconds."""
    if is_recording(path):
        with open_recording(path) as (pieces, seconds):
            yield chain(next(pieces), chain.from_iterable(pieces)), seconds
        return
    from handsay.camera.video import Video  # A live camera does without FFmpeg's 15 MB.

    def rest(last: Frame) -> Iterator[Frame]:
        yield last
        for last in frames:
            yield last
        if video.damaged:
            warn_of_damage(path, last.time)

    with Video(path) as video:
        frames = iter(video)
        yield rest(next(frames)), video.seconds


def landmarks_in(path: Path, progress: Progress, packs: Shelf = AS_SHIPPED) -> Iterator[Landmarks]:
    """With no cache. Each file gets a tracker of its own, so its result depends on no other."""
    from handsay.stages import open_tracker

    tracker = None
    with open_frames(path) as (frames, seconds):
        for frame in frames:
            progress(frame.time, seconds)
            if isinstance(frame, Landmarks):
                yield frame
            else:
                tracker = tracker or open_tracker(packs)
                yield tracker.track(frame)


def warn_of_damage(path: Path, seconds: float) -> None:
    log.warning("%s is damaged or ends early. Read %.1f s of it.", path, seconds)


def files_among(names: Iterable[str], report: Callable[[InputError], None]) -> list[str]:
    """Each file once, with a folder standing for the videos and recordings at any depth in it."""
    found: dict[str, str] = {}
    for name in names:
        files = list(_files_in(name, report)) if os.path.isdir(name) else [name]  # noqa: PTH112
        if not files:
            report(InputError(f"The folder {name} has no video or recording in it."))
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _files_in(top: str, report: Callable[[InputError], None]) -> Iterator[str]:
    """Hidden names are left out: among them are bins, and the ._ files that a Mac leaves."""

    def unreadable(error: OSError) -> None:
        report(InputError(f"Cannot read {error.filename}: {error.strerror}."))

    for folder, folders, files in os.walk(top, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if not name.startswith(".") and Path(name).suffix.lower() in SOUGHT_SUFFIXES:
                yield str(Path(folder, name))
