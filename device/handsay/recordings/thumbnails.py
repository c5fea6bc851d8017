"""Small pictures of chosen moments in a file."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from handsay.camera.frame import Pixels
from handsay.camera.video import Video
from handsay.errors import InputError
from handsay.landmarks import BONES, Landmarks
from handsay.recordings.npz import is_recording, open_recording

WIDTH, HEIGHT = 320, 240
JPEG_QUALITY = 80
PAPER, INK, FAINT_INK = (228, 241, 238), (13, 112, 104), (150, 170, 168)
SKETCH_MARGIN = 0.12
"""Of the picture, left clear on each side."""


def thumbnails(path: Path, times: Iterable[float]) -> dict[float, bytes]:
    """A JPEG for each time that can still be read. A recording has no picture, so it is drawn."""
    made = {}
    with suppress(InputError):
        for time, pixels in (_sketches if is_recording(path) else _pictures)(path, sorted(times)):
            scale = min(WIDTH / pixels.shape[1], HEIGHT / pixels.shape[0])
            size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
            small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)[..., ::-1]
            made[time] = bytes(
                cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
            )
    return made


def _pictures(path: Path, times: list[float]) -> Iterator[tuple[float, Pixels]]:
    with Video(path) as video:
        frames = iter(video)
        frame = next(frames)
        for time in times:
            video.skip_to(time)
            frame = frame if frame.time >= time else next(frames, frame)
            assert frame.pixels is not None
            yield time, frame.pixels


def _sketches(path: Path, times: list[float]) -> Iterator[tuple[float, Pixels]]:
    with open_recording(path) as (pieces, _):
        for piece in pieces:
            while times and times[0] <= piece.time[-1]:
                time = times.pop(0)
                yield time, _sketch(next(frame for frame in piece if frame.time >= time))
            if not times:
                return


def _sketch(frame: Landmarks) -> Pixels:
    """The hands' bones and the head's outline, filling the picture."""
    pixels = np.full((HEIGHT, WIDTH, 3), PAPER, np.uint8)
    turn = np.linspace(0, 2 * np.pi, 40)
    head = frame.head[:2] + frame.head[2] * np.stack([0.45 * np.cos(turn), 0.6 * np.sin(turn)], 1)
    lines = [(head, FAINT_INK), *((hand[list(b), :2], INK) for hand in frame.hands for b in BONES)]
    if lines := [(points, ink) for points, ink in lines if np.isfinite(points).all()]:
        every, size = np.concatenate([points for points, _ in lines]), np.array([WIDTH, HEIGHT])
        low, high = every.min(axis=0), every.max(axis=0)
        scale = (size * (1 - 2 * SKETCH_MARGIN) / np.maximum(high - low, 1e-3)).min()
        for points, ink in lines:
            placed = ((points - (low + high) / 2) * scale + size / 2).round().astype(np.int32)
            cv2.polylines(pixels, [placed], False, ink, 2, cv2.LINE_AA)
    return pixels
