"""A short film of the drawn signer making one movement, framed as closely as it allows."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from handsay.avatar.choreography import staged
from handsay.avatar.drawing import draw
from handsay.landmarks import Floats, Landmarks
from handsay.reading.signs.strip import Strip

SIDE = 320
"""Pixels."""
JPEG_QUALITY = 70
MOST_ROWS = 90
"""A longer movement is shown in coarser steps, so that no film is slow to draw or to send."""
BEFORE_SECONDS, AFTER_SECONDS = 0.35, 0.5
"""Still moments that show where a movement starts and ends when the film repeats."""
BUST = [(-1.0, -0.85), (1.0, 1.5)]
"""The corners that are always in the picture, in face heights like the margin."""
MARGIN = 0.2


@dataclass(frozen=True)
class Film:
    frame_seconds: float
    frames: tuple[bytes, ...]
    """JPEG pictures, to be shown in a loop. A hand that keeps still has one."""


def film_of(movement: Strip, row_seconds: float) -> Film:
    stride = math.ceil(len(movement) / MOST_ROWS)
    frame_seconds, head = stride * row_seconds, _framing(movement)
    frames = [_jpeg(Landmarks(0, staged(row, head), head)) for row in movement[::stride]]
    if len(frames) > 1:
        before, after = (round(still / frame_seconds) for still in (BEFORE_SECONDS, AFTER_SECONDS))
        frames = frames[:1] * before + frames + frames[-1:] * after
    return Film(frame_seconds, tuple(frames))


def _framing(movement: Strip) -> Floats:
    """The head's place in the smallest square that holds the bust and the hands throughout."""
    points = np.concatenate([movement[..., :2].reshape(-1, 2), BUST])
    (left, top), (right, bottom) = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    side = max(right - left, bottom - top) + 2 * MARGIN
    return np.array([0.5 - (left + right) / 2 / side, (MARGIN - top) / side, 1 / side], np.float32)


def _jpeg(landmarks: Landmarks) -> bytes:
    pixels = cv2.cvtColor(draw(landmarks, SIDE, SIDE), cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
