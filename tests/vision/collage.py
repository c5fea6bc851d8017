"""Scenes made by pasting real hands and faces on a wall. Positions are in picture heights."""

import cv2
import numpy as np

from handsay.camera.frame import Frame
from handsay.camera.video import Video
from handsay.packs import open_pack
from handsay.vision.crop import Crop
from handsay.vision.tracker import FEATURES, Tracker

HEIGHT, WIDTH = 360, 640
WALL = (120, 135, 150)
PASTED_FACES = 1.8


def first_picture(path):
    with Video(path) as video:
        return next(iter(video)).pixels


class Cutouts:
    def __init__(self, datasets):
        self._photos = datasets / "photos/massey"
        self._hands = {}
        self._faces = []
        for clip in ("ACCIDENT-00625", "ACCIDENT-00627"):
            pixels = first_picture(datasets / f"videos/signs-train/{clip}.mp4")
            x, y, side = Tracker(open_pack("tracker", FEATURES)).track(Frame(0, pixels)).head
            face = Crop(x, y, PASTED_FACES * side).cut(pixels, 160, cv2.BORDER_REPLICATE)
            self._faces.append(np.dstack([face, np.full((160, 160), 255, np.uint8)]))

    def hand(self, x, y, height=0.24, letter="B", mirrored=False):
        if letter not in self._hands:
            photo = first_picture(min(self._photos.glob(f"{letter}-*")))
            photo = cv2.resize(photo, (160, 160), interpolation=cv2.INTER_AREA)
            opacity = np.where(photo.max(axis=-1) > 40, 255, 0).astype(np.uint8)
            self._hands[letter] = np.dstack([photo, opacity])
        return self._hands[letter][:, :: -1 if mirrored else 1], x, y, height

    def face(self, x, y, height=0.17, person=0):
        return self._faces[person], x, y, PASTED_FACES * height


def scene(*parts, wall=WALL):
    """Later parts lie in front."""
    picture = np.full((HEIGHT, WIDTH, 3), wall, np.uint8)
    for image, x, y, side in parts:
        scale = side * HEIGHT / len(image)
        place = [[scale, 0, (x - side / 2) * HEIGHT], [0, scale, (y - side / 2) * HEIGHT]]
        layer = cv2.warpAffine(np.ascontiguousarray(image), np.array(place), (WIDTH, HEIGHT))
        opaque = layer[..., 3] > 127
        picture[opaque] = layer[opaque, :3]
    return picture


def film(tracker, picture_at, seconds, rate=15, start=0.0):
    """The landmarks for each frame of a scene that is a function of time."""
    times = start + np.arange(round(seconds * rate)) / rate
    return [tracker.track(Frame(time, picture_at(time))) for time in times.tolist()]


def places(landmarks):
    """The middle of each hand in view."""
    return [hand[:, :2].mean(axis=0) for hand in landmarks.hands if np.isfinite(hand).all()]


def slot_at(landmarks, x, y, within=0.07):
    """The slot of the hand at that place, or None."""
    distances = np.linalg.norm(landmarks.hands[..., :2].mean(axis=1) - (x, y), axis=1)
    return int(np.nanargmin(distances)) if (distances < within).any() else None
