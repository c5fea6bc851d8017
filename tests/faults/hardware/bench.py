"""What the fake cameras share with the test, through a folder: its orders, and what they did."""

import ctypes
import itertools
import json
import os
import time
from pathlib import Path

import numpy as np

FOLDER = Path(os.environ["FAKE_CAMERAS"])
FRAMES_PER_SECOND = 15


def order(name, usual=None):
    return json.loads((FOLDER / "orders.json").read_text()).get(name, usual)


def tell(event, **facts):
    with (FOLDER / "events").open("a") as file:
        file.write(json.dumps({"event": event, "pid": os.getpid(), **facts}) + "\n")


def misbehave(stage):
    if order("crash") == stage:
        ctypes.string_at(0)
    if stage in order("hang", []):
        tell("hung")
        ctypes.PyDLL(None).sleep(600)  # With the interpreter's lock held, so no thread can help.


def pictures():
    """The film from its start, in red, green and blue, with a sensor's noise in one pixel."""
    film, start = np.load(FOLDER / "film.npy", mmap_mode="r"), time.monotonic()
    for count in itertools.count():
        time.sleep(1 / FRAMES_PER_SECOND)
        misbehave("capture")
        shown = 0 if order("frozen") else int((time.monotonic() - start) * FRAMES_PER_SECOND)
        picture = film[shown % len(film)].copy()
        picture[0, 0] = 0 if order("frozen") else count % 256
        yield picture
