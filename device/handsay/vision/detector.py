"""Finds palms or faces with one of MediaPipe's single-shot detectors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from handsay.camera.frame import Pixels
from handsay.landmarks import Floats
from handsay.network import Network
from handsay.vision.crop import Crop, signed

SAME_OBJECT_OVERLAP = 0.3
MAX_DETECTIONS = 8


@dataclass(frozen=True)
class Detection:
    box: Crop
    points: Floats
    """(N, 2): key points, in picture heights."""
    score: float

    def moved(self, moves: Floats) -> "Detection":
        """With each key point shifted by its row of `moves` (N, 2)."""
        box = self.box.moved(*moves.mean(axis=0).tolist())
        return Detection(box, self.points + moves, self.score)


class Detector:
    """`grids` gives each output layer's stride in pixels and its anchors for each cell."""

    def __init__(self, model: bytes, grids: Sequence[Sequence[int]], min_score: float) -> None:
        self._network = Network(model)
        self.size = self._network.input_shape[0]
        self._anchors = np.concatenate([_anchors(self.size // step, n) for step, n in grids])
        self._min_logit = math.log(min_score / (1 - min_score))

    def find(self, pixels: Pixels, crop: Crop) -> list[Detection]:
        """What lies within `crop`, best first."""
        values, logits = self._network(signed(crop.cut(pixels, self.size)))
        (hits,) = np.nonzero(logits[:, 0] >= self._min_logit)
        hits = hits[values[hits, 3] > 0]
        if not len(hits):
            return []
        hits = hits[np.argsort(-logits[hits, 0], kind="stable")]
        scores = 1 / (1 + np.exp(-logits[hits, 0]))
        pairs = values[hits].reshape(len(hits), -1, 2) / np.float32(self.size)
        sides = pairs[:, 1, 1] * np.float32(crop.side)
        pairs[:, 1] = pairs[:, 0]  # The size gives way to the centre, next to the key points.
        points = crop.place(pairs[:, 1:] + self._anchors[hits, np.newaxis])
        return _merge(points, sides, scores)


def _anchors(cells: int, per_cell: int) -> Floats:
    steps = (np.arange(cells, dtype=np.float32) + 0.5) / cells
    return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2).repeat(per_cell, axis=0)


def _merge(points: Floats, sides: Floats, scores: Floats) -> list[Detection]:
    """Averages the boxes that overlap, by score. `points[:, 0]` are their centres."""
    boxes = list(map(Crop, *points[:, 0].T.tolist(), sides.tolist()))
    left = list(range(len(boxes)))
    found: list[Detection] = []
    while left and len(found) < MAX_DETECTIONS:
        same = [n for n in left if boxes[n].overlap(boxes[left[0]]) > SAME_OBJECT_OVERLAP]
        left = [n for n in left if n not in same]
        weights = scores[same] / scores[same].sum()
        mean = np.einsum("n,npc->pc", weights, points[same])
        box = Crop(float(mean[0, 0]), float(mean[0, 1]), float(weights @ sides[same]))
        found.append(Detection(box, mean[1:], float(scores[same[0]])))
    return found
