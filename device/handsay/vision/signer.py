"""Decides who the signer is, follows their face, and tells their hands from other people's."""

import math
from collections.abc import Sequence

import numpy as np

from handsay.camera.frame import Pixels
from handsay.landmarks import palm_centre, palm_length
from handsay.vision.change import STRONG, difference
from handsay.vision.crop import Crop
from handsay.vision.detector import Detection
from handsay.vision.faces import SAME_FACE, FaceFinder
from handsay.vision.hand import Hand
from handsay.vision.patch import Patch, Tolerance

# Seconds between looks at the face: quick enough for a head shake while hands are in view.
SIGNING_SECONDS, IDLE_SECONDS = 0.065, 0.25
# The network measures even a motionless face this often.
REMEASURE_SECONDS = 1.0
# Flow follows the nose through a small turn of the head. A larger one needs the network.
FACE_TOLERANCE = Tolerance(0.3, 0.025)
# Signs cover the face. It is taken to be where it was for this long, then its owner has left.
HIDDEN_SECONDS = 1.5
# Seconds between looks for faces in the whole picture: when it has changed and no face is known,
# when it has changed and one is, and when nothing has changed.
SEEK_SECONDS, SURVEY_SECONDS, STILL_SECONDS = 0.3, 1.5, 10.0
# The share of the picture that changes when somebody comes or goes.
ARRIVAL_SHARE = 0.01
# After a signer's hands were last seen, nobody else can take over for this long.
TURN_SECONDS = 20.0
# A face this much smaller than the signer's is in the background, and never takes over.
BACKGROUND = 0.6

# In face heights: a palm as far away as its owner's face, the smallest that can be theirs, the
# drop from the face to the middle of the signing space, and an arm's reach from there.
USUAL_PALM, MIN_PALM, CHEST_DROP, REACH = 0.65, 0.22, 1.5, 5.0
# In units of `_strain`: a new hand that is the signer's without a look for other faces, and the
# head start that the person who has been signing gets in a close call.
PLAIN_STRAIN, FAVOUR_STRAIN = 2.5, 0.5
# A hand this many face heights below the face is in the lap or hanging down.
LAP_DROP = 3.8
# A face behind a hand that is this many times the usual size is not that hand's owner.
FOREGROUND = 4.0
# With no face in view, two hands are one person's within this ratio of sizes and this many palms.
PAIR_RATIO, PAIR_PALMS = 2.5, 12.0

# A face can pass for a fist. In faces: a real one is further off centre, or larger, than these.
FIST_OFFSET, FIST_CROP, FIST_PALM = 0.35, 1.35, 0.4


class Signer:
    """The lock goes to the nearest person, or to whoever near them raises a hand first."""

    def __init__(self, finder: FaceFinder) -> None:
        self._finder = finder
        self.face: Detection | None = None
        self._others: list[Detection] = []
        self._measured: tuple[Detection, Patch] | None = None
        self._surveyed: Pixels | None = None
        self._survey_time = self._look_time = self._measure_time = -math.inf
        self._seen_time = self._hands_time = -math.inf

    def watch(
        self, pixels: Pixels, small: Pixels, time: float, hands: Sequence[Hand], cut: bool
    ) -> bool:
        """Brings `face` up to date, and says whether `hands` are still the signer's.

        `small` is the picture's thumbnail, and `cut` says that it is a new scene.
        """
        if hands:
            self._hands_time = time
        wait = SIGNING_SECONDS if hands else IDLE_SECONDS
        if self.face and (cut or time - self._look_time >= wait):
            self._follow(pixels, time, self.face, cut)
        if cut or self._survey_due(small, time):
            self._surveyed, faceless = small, self.face is None
            self._survey(pixels, time, hands)
            if faceless and (face := self.face):
                return all(
                    _reaches(hand, face.box) and self._owner(hand, face, time) is face
                    for hand in hands
                )
        return True

    def claim(self, pixels: Pixels, time: float, hand: Hand, held: Sequence[Hand]) -> bool:
        """Whether a new hand is the signer's, given the hands `held` so far."""
        plain = self.face and self._has_turn(time) and _strain(hand, self.face.box) < PLAIN_STRAIN
        if not plain and time - self._survey_time > SEEK_SECONDS:
            self._survey(pixels, time, held)
        if self.face is None:
            return all(_pair(hand, other) for other in held)
        owner = self._owner(hand, self.face, time)
        if owner is self.face:
            return _reaches(hand, self.face.box)
        if held or self._has_turn(time) or owner.box.side < BACKGROUND * self.face.box.side:
            return False
        if not _reaches(hand, owner.box):
            return False
        self._others = [self.face, *(face for face in self._others if face is not owner)]
        self._lock(pixels, time, owner)
        return True

    def rests(self, hand: Hand) -> bool:
        """Whether the hand is lower than any sign is made."""
        face = self.face
        return face is not None and hand.crop.y - face.box.y > LAP_DROP * face.box.side

    def is_face(self, hand: Hand) -> bool:
        """Whether what passes for a hand is the signer's face."""
        if self.face is None:
            return False
        face, crop = self.face.box, hand.crop
        centred = math.hypot(crop.x - face.x, crop.y - face.y) < FIST_OFFSET * face.side
        small = centred and crop.side < FIST_CROP * face.side
        return small and float(palm_length(hand.points)) < FIST_PALM * face.side

    def _has_turn(self, time: float) -> bool:
        return time - self._hands_time < TURN_SECONDS

    def _owner(self, hand: Hand, signer: Detection, time: float) -> Detection:
        favour = FAVOUR_STRAIN if self._has_turn(time) else 0.0
        return min(
            [signer, *self._others],
            key=lambda face: _strain(hand, face.box) - favour * (face is signer),
        )

    def _follow(self, pixels: Pixels, time: float, face: Detection, cut: bool) -> None:
        self._look_time = time
        if self._measured and time - self._measure_time < REMEASURE_SECONDS:
            measured, patch = self._measured
            if (moves := patch.moves(pixels, FACE_TOLERANCE)) is not None:
                self.face = measured.moved(moves)
                self._seen_time = time
                return
        if found := self._finder.measure(pixels, face.box):
            self._lock(pixels, time, found)
        elif cut or time - self._seen_time > HIDDEN_SECONDS:
            self.face = self._measured = None
            self._survey_time = self._hands_time = -math.inf

    def _lock(self, pixels: Pixels, time: float, face: Detection) -> None:
        self.face = face
        self._measured = face, Patch(pixels, face.box.scaled(1.5), face.points)
        self._look_time = self._measure_time = self._seen_time = time

    def _survey_due(self, small: Pixels, time: float) -> bool:
        waited = time - self._survey_time
        if self._surveyed is None or waited >= STILL_SECONDS:
            return True
        in_view = self.face is not None and self._seen_time == self._look_time
        if waited < (SURVEY_SECONDS if in_view else SEEK_SECONDS):
            return False
        change = difference(small, self._surveyed)
        return bool(np.count_nonzero(change > STRONG) > ARRIVAL_SHARE * change.size)

    def _survey(self, pixels: Pixels, time: float, hands: Sequence[Hand]) -> None:
        self._survey_time = time
        faces = self._finder.survey(pixels)
        chosen = self._choose(faces, time, hands)
        if chosen:
            self._lock(pixels, time, chosen)
        self._others = [face for face in faces if face is not chosen]

    def _choose(
        self, faces: list[Detection], time: float, hands: Sequence[Hand]
    ) -> Detection | None:
        """The signer's face among those just found, which come largest first."""
        if self.face is None:
            possible = [face for face in faces if all(_may_own(hand, face.box) for hand in hands)]
            near = [face for face in possible if face.box.side >= BACKGROUND * possible[0].box.side]
            return min(near, key=lambda f: sum(_strain(h, f.box) for h in hands), default=None)
        known = self.face.box
        same = next((face for face in faces if face.box.overlap(known) > SAME_FACE), None)
        if faces and not self._has_turn(time) and known.side < BACKGROUND * faces[0].box.side:
            return faces[0]
        if same or self._seen_time == self._look_time:
            return same
        # The signer moved faster than the face could be followed: theirs is the newcomer.
        newcomers = (
            face
            for face in faces
            if face.box.scaled(3).overlap(known.scaled(3)) > SAME_FACE
            and all(face.box.overlap(other.box) < SAME_FACE for other in self._others)
        )
        return next(newcomers, None)


def _nearness(hand: Hand, face: Crop) -> float:
    """How many times nearer the camera the hand is than the face, going by their sizes."""
    return hand.size / (USUAL_PALM * face.side)


def _stretch(hand: Hand, face: Crop) -> float:
    """How far the hand is from the chest below the face, in face heights."""
    x, y = palm_centre(hand.points).tolist()
    return math.hypot(x - face.x, y - face.y - CHEST_DROP * face.side) / face.side


def _strain(hand: Hand, face: Crop) -> float:
    """How unlikely it is that the hand and the face are one person's."""
    return _stretch(hand, face) + 2 * abs(math.log(_nearness(hand, face)))


def _reaches(hand: Hand, face: Crop) -> bool:
    nearness = _nearness(hand, face)
    return nearness >= MIN_PALM / USUAL_PALM and _stretch(hand, face) <= REACH * max(nearness, 1)


def _may_own(hand: Hand, face: Crop) -> bool:
    """A face far in front of the hand passes too: then it is the hand that is a bystander's."""
    nearness = _nearness(hand, face)
    return nearness < MIN_PALM / USUAL_PALM or (nearness < FOREGROUND and _reaches(hand, face))


def _pair(hand: Hand, other: Hand) -> bool:
    smaller, larger = sorted((hand.size, other.size))
    apart = float(np.linalg.norm(palm_centre(hand.points) - palm_centre(other.points)))
    return larger <= PAIR_RATIO * smaller and apart <= PAIR_PALMS * larger
