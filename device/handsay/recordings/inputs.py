"""Whatever file a user names, as frames or as landmarks."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from handsay.camera.frame import Frame
from handsay.landmarks import Landmarks
from handsay.packs import AS_SHIPPED, Shelf
from handsay.recordings.npz import is_recording, read_recording

Progress = Callable[[float, float], None]
"""Is told the seconds done and the seconds in all, which are 0 if unknown."""


@contextmanager
def open_frames(path: Path) -> Iterator[tuple[Iterable[Frame | Landmarks], float]]:
    """A file's frames, of which there is at least one, and its length in seconds."""
    if is_recording(path):
        recording = read_recording(path)
        yield recording, float(recording.time[-1])
        return
    from handsay.camera.video import Video  # A live camera does without FFmpeg's 15 MB.

    with Video(path) as video:
        frames = iter(video)
        yield chain([next(frames)], frames), video.seconds


def landmarks_in(path: Path, progress: Progress, packs: Shelf = AS_SHIPPED) -> Iterator[Landmarks]:
    """Each file gets a tracker of its own, so that its result depends on no other."""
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
