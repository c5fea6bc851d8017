"""The preview as a stream. Each picture travels with its landmarks, so the two stay in step."""

import base64
import functools
import time

import cv2
import numpy as np

from handsay.preview import Preview, View
from handsay_web.streams import HEARTBEAT_SECONDS, Stream, framed

HEIGHT = 360
JPEG_QUALITY = 70
PAUSE_SECONDS = 0.055
"""Skips every other frame of a camera at 30 a second, which halves what watching costs."""


def picture_stream(preview: Preview) -> Stream:
    view = None
    while view := preview.after(view, HEARTBEAT_SECONDS):
        next_picture = time.monotonic() + PAUSE_SECONDS
        yield _encoded(view)
        time.sleep(max(0.0, next_picture - time.monotonic()))


@functools.lru_cache(maxsize=1)  # Shared by all who are watching.
def _encoded(view: View) -> str:
    jpeg = None
    if view.pixels is not None:
        scale = min(1.0, HEIGHT / min(view.pixels.shape[:2]))
        small = cv2.cvtColor(cv2.resize(view.pixels, None, fx=scale, fy=scale), cv2.COLOR_RGB2BGR)
        _, content = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
        jpeg = base64.b64encode(content.tobytes()).decode()
    hands, head = (a.astype(float).round(4) for a in (view.landmarks.hands, view.landmarks.head))
    return framed(
        "view",
        {
            "jpeg": jpeg,
            "hands": [hand[:, :2].tolist() for hand in hands if np.isfinite(hand).all()],
            "head": head.tolist() if np.isfinite(head).all() else None,
        },
    )
