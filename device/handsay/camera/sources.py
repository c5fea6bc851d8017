"""Opens the source that a name stands for."""

import importlib.util
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from handsay.camera.frame import Frame
from handsay.camera.live import CameraError, LiveCamera
from handsay.camera.picamera import picamera
from handsay.camera.playback import Playback
from handsay.camera.webcam import webcam
from handsay.errors import InputError
from handsay.health import Health
from handsay.landmarks import Landmarks
from handsay.recordings.inputs import open_frames
from handsay.settings import is_named_source

if TYPE_CHECKING:
    from handsay.packs import Shelf

Source = Iterator[Frame | Landmarks]
"""It never ends."""


def open_source(
    name: str,
    health: Health,
    wanted: threading.Event | None = None,
    packs: "Shelf | None" = None,
) -> AbstractContextManager[Source]:
    """`auto`, `picamera`, `webcam`, `webcam:N`, `demo` or a file."""
    if not is_named_source(name):
        return _file(Path(name), health)
    if name == "auto":
        name = "picamera" if importlib.util.find_spec("picamera2") else "webcam"
    if name == "demo":
        return _demo(health)
    if name == "picamera":
        return LiveCamera("the Pi camera", picamera, health).streaming()
    number = "0" if name == "webcam" else name.removeprefix("webcam:")
    if not (number.isdecimal() and len(number) <= 2):
        raise CameraError(f"There is no {name}. Name a webcam from webcam:0 to webcam:99.")
    return LiveCamera(f"webcam:{number}", partial(webcam, int(number)), health).streaming()


@contextmanager
def _demo(health: Health) -> Iterator[Source]:
    from handsay.avatar.demo import DemoSigner

    signer = DemoSigner.signing()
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
