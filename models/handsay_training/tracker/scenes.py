"""Calibration pictures: photos of hands, pasted into rooms and degraded as a camera would."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from handsay.camera.frame import Pixels
from handsay.vision.crop import Crop
from handsay.vision.detector import Detector
from handsay.vision.hand import HandNetwork, crop_from_palm

PHOTO_SOURCES = ["ankara", "lee", "massey"]
SCENE_PIXELS = 360


@dataclass(frozen=True)
class Photo:
    pixels: Pixels
    crop: Crop
    """Where its hand is."""


def load_photos(data: Path, palms: Detector, hands: HandNetwork) -> list[Photo]:
    """The calibration photos in which the given networks find a hand."""
    photos = []
    paths = [path for source in PHOTO_SOURCES for path in sorted(data.glob(f"photos/{source}/*"))]
    for path in paths:
        pixels = np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR))[..., ::-1].astype(np.uint8)
        for palm in palms.find(pixels, Crop.whole(pixels))[:1]:
            if hand := hands.read(pixels, crop_from_palm(palm)):
                photos.append(Photo(pixels, hand.crop))
    return photos


class Scenes:
    """An endless seeded supply of network inputs."""

    def __init__(self, photos: list[Photo], rooms: list[Pixels], seed: int) -> None:
        self._photos, self._rooms = photos, rooms
        self._random = np.random.default_rng(seed)

    def hand_crop(self, size: int) -> Pixels:
        """A hand, framed about as the tracker would frame it; sometimes two, sometimes none."""
        uniform, normal = self._random.uniform, self._random.normal
        scene = self._room(size)
        if uniform() < 0.4:
            scene = self._paste(
                scene, Crop(uniform(0.1, 0.9), uniform(0.1, 0.9), 1.0, uniform(-3, 3))
            )
        if uniform() < 0.93:
            x, y = normal(0.5, 0.04, 2)
            place = Crop(x, y, np.exp(normal(0, 0.12)), normal(0, 0.15))
            scene = self._paste(scene, place)
        return self._degrade(scene, uniform(0.25, 1.0), blur_pixels=14)

    def wide_view(self, size: int) -> Pixels:
        """A room with up to two hands, from distant to filling the picture."""
        uniform, normal = self._random.uniform, self._random.normal
        scene = self._room(SCENE_PIXELS)
        for _ in range(self._random.choice(3, p=(0.1, 0.45, 0.45))):
            side = np.exp(uniform(np.log(0.15), np.log(1.3)))
            x, y = uniform(0.15, 0.85, 2)
            scene = self._paste(scene, Crop(x, y, side, normal(0, 1.2)))
        scene = self._degrade(scene, 1.0, blur_pixels=6)
        return Crop(0.5, uniform(0.35, 0.65), 1.0).cut(scene, size)

    def _room(self, size: int) -> Pixels:
        uniform = self._random.uniform
        room = self._rooms[self._random.integers(len(self._rooms))]
        view = Crop(uniform(0.3, 1.5), uniform(0.3, 0.7), uniform(0.3, 1.0), uniform(-3, 3))
        tint = uniform(0.2, 1.2) * uniform(0.7, 1.2, 3)
        return (view.cut(room, size, cv2.BORDER_REFLECT) * tint).clip(0, 255).astype(np.uint8)

    def _paste(self, scene: Pixels, place: Crop) -> Pixels:
        """Blends a photo in so that its hand's crop lands on `place`. Black is see-through."""
        photo = self._photos[self._random.integers(len(self._photos))]
        hand = photo.crop.cut(photo.pixels, SCENE_PIXELS, cv2.BORDER_REPLICATE)
        if self._random.uniform() < 0.5:
            hand = hand[:, ::-1]
        steps = np.linspace(-1, 1, SCENE_PIXELS)
        fade = ((1.15 - np.hypot(*np.meshgrid(steps, steps))) * 4).clip(0, 1)
        opacity = 255 * fade * (hand.max(axis=-1) / 40).clip(0, 1)
        layer = np.dstack([hand, opacity.astype(np.uint8)])
        x, y = Crop(0.5, 0.5, 1 / place.side, -place.angle).place(
            np.array([1 - place.x, 1 - place.y], np.float32)
        )
        layer = Crop(x, y, 1 / place.side, -place.angle).cut(layer, len(scene))
        alpha = layer[..., 3:] / np.float32(255)
        return np.asarray(alpha * layer[..., :3] + (1 - alpha) * scene, np.uint8)

    def _degrade(self, scene: Pixels, resolution: float, blur_pixels: int) -> Pixels:
        """Motion blur, exposure, colour cast, sensor noise and a distant hand's few pixels."""
        uniform = self._random.uniform
        values = scene.astype(np.float32) / 255
        if uniform() < 0.4:
            streak = np.zeros((2 * blur_pixels + 1,) * 2, np.float32)
            end = self._random.integers(0, len(streak), 2).tolist()
            cv2.line(streak, (blur_pixels, blur_pixels), end, (1.0,))
            values = np.asarray(cv2.filter2D(values, -1, streak / streak.sum()), np.float32)
        few = round(len(scene) * resolution)
        small = cv2.resize(values, (few, few), interpolation=cv2.INTER_AREA).clip(0, 1)
        small = small ** uniform(0.7, 1.5) * uniform(0.6, 1.3) * uniform(0.9, 1.1, 3)
        small = small + self._random.normal(0, uniform(0, 0.015), small.shape)
        return np.asarray((cv2.resize(small, scene.shape[:2]) * 255).clip(0, 255), np.uint8)
