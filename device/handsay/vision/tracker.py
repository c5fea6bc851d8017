"""Pixels to one signer's landmarks."""

import math
from functools import partial

import cv2
import numpy as np

from handsay.camera.frame import Frame, Pixels
from handsay.landmarks import Landmarks
from handsay.packs import Pack
from handsay.vision.change import STRONG, difference, is_cut, thumbnail
from handsay.vision.cores import Cores
from handsay.vision.crop import Crop
from handsay.vision.detector import Detector
from handsay.vision.exposure import Exposure
from handsay.vision.faces import FaceFinder
from handsay.vision.follower import POOR_FIT
from handsay.vision.hand import HandNetwork, crop_from_palm
from handsay.vision.pair import Pair
from handsay.vision.search import PalmScores, Search
from handsay.vision.signer import Signer

FEATURES = 1
"""The version of the networks' inputs, outputs and manifest entries."""

# After a longer gap between pictures, nothing is where it was.
GAP_SECONDS = 1.0
# A cut this soon after another is a fade or a camera being moved, and not worth a fresh start.
SETTLE_SECONDS = 0.2
# A room that has been empty and still for a while is looked at only this often.
CALM_SECONDS, DOZE_SECONDS = 1.0, 0.06
# Light that drifts too slowly to show between two pictures is metered this often.
METER_SECONDS = 0.5
# A new palm whose crop overlaps a tracked hand's by this much is that hand.
SAME_PALM = 0.5
# Less will do for a weak palm, which is more often a part of that hand than another.
SAME_WEAK_PALM = 0.2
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
        self._palm_scores = PalmScores(**pack.parameters["palm_scores"])
        self._faces = FaceFinder(near_faces, far_faces, pack.parameters["new_face_score"])
        cores = Cores(partial(HandNetwork, pack.read("hand.tflite"), **pack.parameters["hand"]))
        self._network, self._pair = cores.network, Pair(cores, pack.parameters["sure_presence"])
        self.reset()

    def reset(self) -> None:
        """Forgets the signer, ready for another stream."""
        self._signer = Signer(self._faces)
        self._search = Search(self._palm_scores)
        self._exposure = Exposure()
        self._pair.reset()
        self._time = self._change_time = self._cut_time = self._meter_time = -math.inf
        self._small: Pixels | None = None

    def track(self, frame: Frame) -> Landmarks:
        pixels, time = frame.pixels, frame.time
        if pixels is None or not pixels.size or self._dozes(time):
            return Landmarks(time)
        small = thumbnail(pixels)
        cut = self._compare(small, time)
        held = [] if cut else self._pair.hands
        kept = self._signer.watch(pixels, self._exposure.apply(small), time, held, cut)
        if cut or not kept:
            self._pair.let_go()
            self._search = Search(self._palm_scores)
        face = self._signer.face.box if self._signer.face else None
        if self._change_time == time or time - self._meter_time >= METER_SECONDS:
            self._meter_time = time
            self._exposure.meter(small, face or (held[0].crop if held else None))
        lit = None
        if self._pair.hands:
            lit = self._exposure.apply(pixels)
            for lost in self._pair.follow(lit, time, self._signer.rests):
                self._search.lost(time, lost.crop, self._pair.crops)
        if not self._pair.complete:
            small = self._exposure.apply(small)
            if windows := self._search.windows(time, small, face, self._pair.crops):
                lit = self._exposure.apply(pixels) if lit is None else lit
                self._find_hands(lit, time, windows, PHOTO_FIT if cut else POOR_FIT)
        self._pair.let_go(self._signer.is_face)
        return self._landmarks(time)

    def _dozes(self, time: float) -> bool:
        empty = self._signer.face is None and not self._pair.hands
        return (
            empty
            and time - self._change_time > CALM_SECONDS
            and 0 < time - self._time < DOZE_SECONDS
        )

    def _compare(self, small: Pixels, time: float) -> bool:
        """Whether this thumbnail starts a new scene."""
        if time < self._time or (self._small is not None and self._small.shape != small.shape):
            self.reset()
        before, waited = self._small, time - self._time
        self._small, self._time = small, time
        if before is None or waited > GAP_SECONDS:
            self._change_time = time
            return True
        change = difference(small, before)
        if change.max() <= STRONG:
            return False
        self._change_time = time
        if not is_cut(change):
            return False
        settled, self._cut_time = time - self._cut_time > SETTLE_SECONDS, time
        return settled

    def _find_hands(self, pixels: Pixels, time: float, windows: list[Crop], min_fit: float) -> None:
        for window in windows:
            palms = self._search.promising(self._palms.find(pixels, window))
            for palm in palms[:MAX_TRIES]:
                crop, held = crop_from_palm(palm), self._pair.hands
                same = SAME_WEAK_PALM if palm.score < self._palm_scores.swept else SAME_PALM
                if self._pair.complete or any(crop.overlap(hand.crop) > same for hand in held):
                    continue
                hand = self._network.read_closely(pixels, crop, min_fit)
                slot = self._pair.slot_for(hand) if hand else None
                if hand and slot is not None and self._signer.claim(pixels, time, hand, held):
                    self._pair.take(slot, hand, time)
            if self._pair.complete or any(crop.side > CLOSE_UP for crop in self._pair.crops):
                return

    def _landmarks(self, time: float) -> Landmarks:
        face = self._signer.face
        if face is None:
            return Landmarks(time, self._pair.points())
        head = np.array([face.box.x, face.box.y, face.box.side], np.float32)
        return Landmarks(time, self._pair.points(), head, face.points)
