"""A daemon that is running on this machine, seen through its desk API."""

import base64
import json
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse

import cv2
import numpy as np

from handsay.doctor.sight import WATCH_SECONDS, Glimpse, Sight, glimpse
from handsay.health import Checkup, PartState
from handsay.pins import TRIAL, TRIAL_STEP_SECONDS

LOOPBACK = "127.0.0.1"
PATIENCE_SECONDS = 5.0
LARGEST_ANSWER_BYTES = 2_000_000
NO_ANSWER = (OSError, HTTPException, ValueError, LookupError, TypeError, AttributeError)
"""Silence, or an answer from some other program."""
STARTING = PartState(True, "Starting the camera.")


def checkup_from(port: int) -> Checkup | None:
    """None if nothing is there, or it is not handsay."""
    with suppress(*NO_ANSWER), _asking(port, "/api/health") as response:
        health = json.loads(response.read(LARGEST_ANSWER_BYTES))
        parts = {name: PartState(p["ok"], p["detail"]) for name, p in health["parts"].items()}
        return Checkup(health["ok"], parts, health["frames"], health["frames_per_second"])
    return None


def sight_of(port: int, before: Checkup) -> Sight:
    """What the daemon sees, since nothing else can open the camera while it does."""
    glimpses: list[Glimpse] = []
    end = time.monotonic() + WATCH_SECONDS
    with suppress(*NO_ANSWER), _asking(port, "/api/preview") as response:
        while time.monotonic() < end and (line := response.readline(LARGEST_ANSWER_BYTES)):
            if line.startswith(b"data:") and (view := json.loads(line[5:])).get("jpeg"):
                jpeg = np.frombuffer(base64.b64decode(view["jpeg"]), np.uint8)
                picture = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)
                glimpses.append(glimpse(picture, view["head"], bool(view["hands"])))
    after = checkup_from(port) or before
    return Sight(after.parts.get("camera", STARTING), glimpses, after.frames_per_second)


def try_lamp(port: int) -> bool:
    """Returns once the daemon has had time to blink and beep, or has refused to."""
    with suppress(*NO_ANSWER), _asking(port, "/api/controls/lamp", "POST") as response:
        time.sleep(len(TRIAL) * TRIAL_STEP_SECONDS)
        return response.status == 200
    return False


@contextmanager
def _asking(port: int, path: str, method: str = "GET") -> Iterator[HTTPResponse]:
    with closing(HTTPConnection(LOOPBACK, port, timeout=PATIENCE_SECONDS)) as connection:
        connection.request(method, path, headers={"Content-Type": "application/json"})
        with connection.getresponse() as response:
            yield response
