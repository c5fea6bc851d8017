"""Opens the source that a name stands for."""

import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from handsay.camera.frame import Frame
from handsay.camera.link import CameraError
from handsay.camera.live import LiveCamera
from handsay.camera.playback import Playback
from handsay.errors import InputError
from handsay.health import Health
from handsay.landmarks import Landmarks
from handsay.packs import Shelf
from handsay.recordings.inputs import open_frames
from handsay.settings import is_named_source

Source = Iterator[Frame | Landmarks]
"""It never ends."""


@contextmanager
def open_source(
    name: str,
    health: Health,
    wanted: threading.Event | None = None,
    packs: Shelf | None = None,
) -> Iterator[Source]:
    """`auto`, `picamera`, `webcam`, `webcam:N`, `demo` or a file.

    While `wanted` is clear there are only empty ticks, and a live camera is released.
    """
    if wanted is None:
        wanted = threading.Event()
        wanted.set()
    with _named(name, health, wanted, packs or Shelf()) as source:
        yield (seen if wanted.is_set() else Frame(seen.time) for seen in source)


def _named(
    name: str, health: Health, wanted: threading.Event, packs: Shelf
) -> AbstractContextManager[Source]:
    if not is_named_source(name):
        return _file(Path(name), health)
    if name == "demo":
        return _demo(health, packs)
    if name.startswith("webcam:") and not re.fullmatch("webcam:[0-9]{1,2}", name):
        raise CameraError(f"There is no {name}. Name a webcam from webcam:0 to webcam:99.")
    return LiveCamera(name, health, wanted).streaming()


@contextmanager
def _demo(health: Health, packs: Shelf) -> Iterator[Source]:
    from handsay.avatar.demo import DemoSigner

    signer = DemoSigner.signing(packs=packs)
    health.working("camera", "Watching the drawn signer.")
    yield signer.live()


@contextmanager
def _file(path: Path, health: Health) -> Iterator[Source]:
    def once(frames: Iterable[Frame | Landmarks]) -> Source:
        playback = Playback()
        health.working("camera", f"Playing {path.name}.")
        try:
            yield from playback.play(frames)
        except InputError as error:
            health.failing("camera", str(error))
        else:
            health.working("camera", f"Finished playing {path.name}.")
        yield from playback.ticks()

    with open_frames(path) as (frames, _):
        yield once(frames)
