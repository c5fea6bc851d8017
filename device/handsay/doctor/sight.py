"""The camera, the light and the frame rate, judged from a few seconds of pictures."""

import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from handsay.camera.frame import Frame, Pixels
from handsay.camera.live import OPENING_SECONDS
from handsay.camera.sources import open_source
from handsay.desk.framing import DARK_LEVEL, Hint, framing_of
from handsay.doctor.finding import Finding, failed, ok, skipped
from handsay.errors import HandsayError
from handsay.events import Events
from handsay.health import Health, PartState
from handsay.landmarks import Landmarks
from handsay.packs import Shelf
from handsay.preview import View
from handsay.vision.tracker import Tracker

WATCH_SECONDS = 2.5
"""Long enough for a camera's exposure to settle."""
GLARING_LEVEL = 250
"""Of 255."""
LEAST_FRAMES_PER_SECOND = 10
"""The lowest rate that reading is built and tested for."""


@dataclass(frozen=True)
class Glimpse:
    """All that is kept of one picture."""

    dark: bool
    face: float | None
    """Its brightness, of 255."""
    hands: bool


@dataclass(frozen=True)
class Sight:
    camera: PartState
    glimpses: Sequence[Glimpse] = ()
    frames_per_second: float = 0.0


def glimpse(pixels: Pixels, head: Sequence[float] | None, hands: bool) -> Glimpse:
    """`head` is the face box's centre and height, in picture heights."""
    face = None
    if head is not None:
        x, y, height = (value * len(pixels) for value in head)
        left, top = max(round(x - height / 4), 0), max(round(y - height / 4), 0)
        skin = pixels[top : top + round(height / 2), left : left + round(height / 2)]
        # The brighter part of it, so that dark skin in good light does not count as dim.
        face = float(np.percentile(skin, 90)) if skin.size else None
    return Glimpse(framing_of(View(pixels, Landmarks(0.0))).hint is Hint.DARK, face, hands)


def look_through(source: str, tracker: Tracker | None, packs: Shelf) -> Sight:
    """Opens the camera, as the daemon would."""
    health = Health(Events())
    glimpses: list[Glimpse] = []
    times: list[float] = []
    end = time.monotonic() + OPENING_SECONDS
    try:
        with open_source(source, health, packs=packs) as frames:
            for frame in frames:
                if isinstance(frame, Frame) and frame.pixels is not None:
                    glimpses.append(_tracked(frame, frame.pixels, tracker))
                    times.append(time.monotonic())
                    end = times[0] + WATCH_SECONDS
                camera = health.checkup().parts["camera"]
                if time.monotonic() > end or not camera.ok or not isinstance(frame, Frame):
                    break
    except HandsayError as error:
        return Sight(PartState(False, str(error)))
    rate = (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 else 0.0
    return Sight(camera, glimpses, rate)


def judge(sight: Sight) -> Iterator[Finding]:
    if not sight.camera.ok:
        yield failed(
            "camera",
            sight.camera.detail,
            "Power off, and reseat the cable at both ends. Check source under [camera]. "
            "`rpicam-hello --list-cameras` shows what a Pi has found.",
        )
    elif sight.glimpses:
        yield ok("camera", sight.camera.detail)
        yield _judge_light(sight.glimpses[len(sight.glimpses) // 2 :])
        yield _judge_rate(sight)
        return
    else:
        yield skipped("camera", sight.camera.detail)
    for check in "light", "frame rate":
        yield skipped(check, "There is no picture to judge by.")


def _tracked(frame: Frame, pixels: Pixels, tracker: Tracker | None) -> Glimpse:
    if tracker is None:
        return glimpse(pixels, None, False)
    seen = tracker.track(frame)
    head = seen.head.tolist() if np.isfinite(seen.head).all() else None
    return glimpse(pixels, head, bool(np.isfinite(seen.hands).any()))


def _judge_light(glimpses: Sequence[Glimpse]) -> Finding:
    faces = [one.face for one in glimpses if one.face is not None]
    if statistics.mode(one.dark for one in glimpses):
        return failed("light", "The picture is dark.", "Uncover the lens, or add a lamp.")
    if not faces:
        return ok("light", "The room is bright enough. Sit in view to check the light on a face.")
    face = statistics.median(faces)
    if face < DARK_LEVEL:
        return failed(
            "light",
            f"The face is in shadow: {face:.0f} of 255.",
            "Turn the camera away from windows, and light the signer from the front.",
        )
    if face > GLARING_LEVEL:
        return failed("light", "The face is washed out.", "Move the lamp back, or shade the sun.")
    return ok("light", f"The face is well lit: {face:.0f} of 255.")


def _judge_rate(sight: Sight) -> Finding:
    detail = f"{sight.frames_per_second:.0f} frames a second"
    if sight.frames_per_second < LEAST_FRAMES_PER_SECOND:
        return failed(
            "frame rate",
            f"{detail}, and reading needs {LEAST_FRAMES_PER_SECOND}.",
            "Add light, since a camera slows down in the dark. Mend any fault of temperature or "
            "power, and stop other busy programs (`top`).",
        )
    if any(one.hands for one in sight.glimpses):
        return ok("frame rate", f"{detail}, with a hand in view.")
    return ok("frame rate", f"{detail}. Hold up both hands to check it at full load.")
