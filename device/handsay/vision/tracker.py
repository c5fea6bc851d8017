"""Pixels to one signer's landmarks."""

import math

import cv2
import numpy as np

from handsay.camera.frame import Frame, Pixels
from handsay.landmarks import Landmarks, absent
from handsay.packs import Pack
from handsay.vision.change import is_cut, thumbnail
from handsay.vision.crop import Crop
from handsay.vision.detector import Detector
from handsay.vision.exposure import Exposure
from handsay.vision.faces import FaceFinder
from handsay.vision.follower import POOR_FIT, Follower
from handsay.vision.hand import Hand, HandNetwork, crop_from_palm
from handsay.vision.search import Search
from handsay.vision.signer import Signer

FEATURES = 1
"""The version of the networks' inputs, outputs and manifest entries."""

# After a longer gap between pictures, nothing is where it was.
GAP_SECONDS = 1.0
# A new palm whose crop overlaps a tracked hand's by this much is that hand.
SAME_PALM = 0.5
# Two readings this close, in crop sides, are of one hand.
SAME_HAND = 0.12
# A hand whose crop is this many picture heights leaves no small one for other windows to find.
CLOSE_UP = 0.7
# Palms tried in one window. More would let a crowd slow every frame.
MAX_TRIES = 3
# In a new scene there is no next picture to count on, so a hand is read from its own crop at once.
PHOTO_FIT = 0.95


class Tracker:
    """Follows one signer through one stream of frames."""

    def __init__(self, pack: Pack) -> None:
        # OpenCV's workers would spin between these small jobs, and cost more than they save.
        cv2.setNumThreads(1)
        self._palms, near_faces, far_faces = (
            Detector(pack.read(f"{name}.tflite"), **pack.parameters[name])
            for name in ("palm", "face", "far_face")
        )
        self._faces = FaceFinder(near_faces, far_faces, pack.parameters["new_face_score"])
        self._network = HandNetwork(pack.read("hand.tflite"), **pack.parameters["hand"])
        self.reset()

    def reset(self) -> None:
        """Forgets the signer, ready for another stream."""
        self._signer = Signer(self._faces)
        self._search = Search()
        self._exposure = Exposure()
        self._slots: list[Follower | None] = [None, None]
        self._last_places: list[Crop | None] = [None, None]
        self._time = -math.inf
        self._small: Pixels | None = None

    def track(self, frame: Frame) -> Landmarks:
        pixels, time = frame.pixels, frame.time
        if pixels is None or not pixels.size:
            return Landmarks(time)
        small = thumbnail(pixels)
        resized = self._small is not None and self._small.shape != small.shape
        if time < self._time or resized:
            self.reset()
        cut = self._small is None or time - self._time > GAP_SECONDS or is_cut(small, self._small)
        self._time, self._small = time, small
        held = [] if cut else self._hands()
        kept = self._signer.watch(pixels, self._exposure.apply(small), time, held, cut)
        if cut or not kept:
            self._slots, self._search = [None, None], Search()
        face = self._signer.face.box if self._signer.face else None
        self._exposure.meter(small, face or (held[0].crop if held else None))
        pixels, small = self._exposure.apply(pixels), self._exposure.apply(small)
        self._follow_hands(pixels, time)
        if None in self._slots:
            windows = self._search.windows(time, small, face, [h.crop for h in self._hands()])
            self._find_hands(pixels, time, windows, PHOTO_FIT if cut else POOR_FIT)
        return self._landmarks(time)

    def _hands(self) -> list[Hand]:
        return [follower.hand for follower in self._slots if follower]

    def _follow_hands(self, pixels: Pixels, time: float) -> None:
        before = [follower and follower.hand for follower in self._slots]
        for slot, follower in enumerate(self._slots):
            if follower and not follower.follow(pixels, time, self._signer.rests(follower.hand)):
                self._drop(slot, time, follower.hand)
        hands = self._hands()
        if len(hands) == 2 and hands[0].distance(hands[1]) < SAME_HAND:
            # Both crops have settled on one hand. The one that jumped to it has lost its own.
            were = [hand for hand in before if hand]
            slot = max((0, 1), key=lambda n: hands[n].distance(were[n]))
            self._drop(slot, time, were[slot])

    def _drop(self, slot: int, time: float, last_seen: Hand) -> None:
        self._slots[slot] = None
        self._search.lost(time, last_seen.crop)

    def _find_hands(self, pixels: Pixels, time: float, windows: list[Crop], min_fit: float) -> None:
        for window in windows:
            palms = self._palms.find(pixels, window)
            palms.sort(key=lambda palm: -palm.score * palm.box.side)
            for crop in map(crop_from_palm, palms[:MAX_TRIES]):
                held = self._hands()
                if len(held) == 2 or any(crop.overlap(other.crop) > SAME_PALM for other in held):
                    continue
                hand = self._network.read_closely(pixels, crop, min_fit)
                if hand:
                    self._adopt(pixels, time, hand)
            if None not in self._slots or any(h.crop.side > CLOSE_UP for h in self._hands()):
                return

    def _adopt(self, pixels: Pixels, time: float, hand: Hand) -> None:
        for slot, follower in enumerate(self._slots):
            if follower and follower.hand.is_part_of(hand):
                self._slots[slot] = Follower(self._network, hand, time)
                return
        held = self._hands()
        if any(hand.distance(other) < SAME_HAND or hand.is_part_of(other) for other in held):
            return
        if self._signer.claim(pixels, time, hand, held):
            self._slots[self._slot_for(hand)] = Follower(self._network, hand, time)

    def _slot_for(self, hand: Hand) -> int:
        """The free slot whose last hand was nearest, so that a hand found again gets its own."""

        def distance(slot: int) -> float:
            last = self._last_places[slot]
            return math.hypot(last.x - hand.crop.x, last.y - hand.crop.y) if last else math.inf

        return min((slot for slot in (0, 1) if self._slots[slot] is None), key=distance)

    def _landmarks(self, time: float) -> Landmarks:
        hands = absent(2, 21, 3)
        for slot, follower in enumerate(self._slots):
            if follower:
                hands[slot], self._last_places[slot] = follower.hand.points, follower.hand.crop
        face = self._signer.face
        if face is None:
            return Landmarks(time, hands)
        head = np.array([face.box.x, face.box.y, face.box.side], np.float32)
        return Landmarks(time, hands, head, face.points)
