"""Pixels to one signer's landmarks."""

import cv2
import numpy as np

from handsay.camera.frame import Frame
from handsay.landmarks import Landmarks, absent
from handsay.packs import Pack
from handsay.vision.crop import Crop
from handsay.vision.detector import Detector
from handsay.vision.hand import Hand, HandNetwork, crop_from_palm

FEATURES = 1


class Tracker:
    """Follows one signer through one stream of frames."""

    def __init__(self, pack: Pack) -> None:
        cv2.setNumThreads(1)
        self._palms, self._near_faces, self._far_faces = (
            Detector(pack.read(f"{name}.tflite"), **pack.parameters[name])
            for name in ("palm", "face", "far_face")
        )
        self._network = HandNetwork(pack.read("hand.tflite"), **pack.parameters["hand"])
        self._hands: list[Hand | None] = [None, None]

    def track(self, frame: Frame) -> Landmarks:
        pixels = frame.pixels
        if pixels is None:
            return Landmarks(frame.time)
        hands = [hand and self._network.read(pixels, hand.crop) for hand in self._hands]
        if hands[0] and hands[1] and hands[0].crop.overlap(hands[1].crop) > 0.7:
            hands[1] = None
        if None in hands:
            for crop in map(crop_from_palm, self._palms.find(pixels, Crop.whole(pixels))):
                if None in hands and all(crop.overlap(hand.crop) < 0.5 for hand in hands if hand):
                    hands[hands.index(None)] = self._network.read(pixels, crop)
        self._hands = hands
        points = np.stack([hand.points if hand else absent(21, 3) for hand in hands])
        for far in self._far_faces.find(pixels, Crop.whole(pixels)):
            around = Crop(far.box.x, far.box.y, 2.4 * far.box.side)
            for face in self._near_faces.find(pixels, around):
                head = np.array([face.box.x, face.box.y, face.box.side], np.float32)
                return Landmarks(frame.time, points, head, face.points)
        return Landmarks(frame.time, points)
