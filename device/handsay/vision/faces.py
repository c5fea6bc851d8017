"""Finds the faces in a picture, and measures each one the same way at any distance."""

from handsay.camera.frame import Pixels
from handsay.vision.crop import Crop
from handsay.vision.detector import Detection, Detector

# The detectors overstate a face that is small in their input, so each face is measured in a crop
# this many faces wide. The readers' unit of length depends on it.
CROP_FACES = 2.4
# A face that fits the expected box worse than this overlap is measured again from its own box.
GOOD_FIT = 0.7
# Less overlap than this with the expected box is somebody else's face.
SAME_FACE = 0.15
MAX_FACES = 4


class FaceFinder:
    def __init__(self, near: Detector, far: Detector, new_score: float) -> None:
        """A new face must score `new_score`: a hand can pass for one that is only followed."""
        self._near, self._far, self._new_score = near, far, new_score

    def measure(self, pixels: Pixels, expected: Crop) -> Detection | None:
        """The face at about `expected`, if it can be seen."""
        face = self._nearest(pixels, expected)
        if face and face.box.overlap(expected) < GOOD_FIT:
            return self._nearest(pixels, face.box)
        return face

    def survey(self, pixels: Pixels) -> list[Detection]:
        """The nearest few faces, largest first."""
        found = self._far.find(pixels, Crop.whole(pixels))
        boxes = sorted((face.box for face in found), key=lambda box: -box.side)
        measured = (self.measure(pixels, box) for box in boxes[:MAX_FACES])
        faces = [face for face in measured if face and face.score >= self._new_score]
        # Somebody half out of the picture is not signing to it, however near they sit.
        middle = Crop.whole(pixels).x
        facing = [face for face in faces if abs(face.box.x - middle) + face.box.side / 2 < middle]
        return facing or faces

    def _nearest(self, pixels: Pixels, expected: Crop) -> Detection | None:
        found = self._near.find(pixels, expected.scaled(CROP_FACES))
        same = [face for face in found if face.box.overlap(expected) > SAME_FACE]
        return max(same, key=lambda face: face.box.overlap(expected), default=None)
