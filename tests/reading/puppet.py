"""A pair of hands that follow a script, so that these tests need no data set."""

import numpy as np

from handsay.body.body import Body
from handsay.landmarks import Landmarks, absent
from handsay.recordings.recording import Recording
from handsay.stages import open_reader, read_whole
from spelling.spellers import poses

HEAD = np.array([0.67, 0.25, 0.2], np.float32)
SHAPES = poses()


def hand(x, y, shape="B", left=False, head=HEAD):
    """Its middle knuckle is at `x`, `y` in face heights from the face."""
    points = (SHAPES[shape] - SHAPES[shape][9]) * [-0.5 if left else 0.5, 0.5, 0.5]
    return ((points + np.array([x, y, 0])) * head[2] + head * [1, 1, 0]).astype(np.float32)


def frame(time, *hands, head=HEAD, turn=None):
    slots, face = absent(2, 21, 3), absent(6, 2)
    for slot, points in enumerate(hands):
        if points is not None:
            slots[slot] = points
    if turn is not None:
        face[:] = head[:2]
        face[2, 0] += turn * head[2]
    return Landmarks(time, slots, head, face)


def path(keys, shape="B", rate=30):
    """One hand through keys of (seconds, x, y)."""
    seconds, xs, ys = np.array(keys, float).T
    return Recording.collect(
        frame(t, hand(np.interp(t, seconds, xs), np.interp(t, seconds, ys), shape))
        for t in np.arange(0, seconds[-1], 1 / rate).tolist()
    )


def follow(frames):
    return list(map(Body().follow, frames))


def tokens(recording, reader=None, **options):
    messages = read_whole(recording, reader or open_reader(**options))
    return [token for message in messages for token in message]


def labels(recording, reader=None, **options):
    return [token.label for token in tokens(recording, reader, **options)]
