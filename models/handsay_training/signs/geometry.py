"""Variations in space on a batch of moments: other hands, other bodies, other cameras."""

import numpy as np

from handsay.landmarks import BONES, MIDDLE_KNUCKLE, WRIST, Floats
from handsay.reading.signs.features import STEPS, describe, right_handed

_PARENTS = [parent for parent, _ in BONES]
_ALONG_FINGER = np.kron(np.eye(5), np.tri(4)).astype(np.float32)
"""Sums bones from the wrist outwards into points."""


def varied_features(
    batch: Floats, rows: Floats, learners: float, rng: np.random.Generator
) -> Floats:
    """The networks' input for moments (N, STEPS, 2, 21, 3), with every variation drawn afresh.

    `learners` is the share that are signed as a learner at a desk would sign them.
    """
    draw = _Draws(len(batch), rng)
    as_learner = draw.sometimes(learners, 1, 1, 1, 1) > 0
    batch = np.where(as_learner, _at_a_desk(batch, draw), batch)
    knuckle = batch[..., MIDDLE_KNUCKLE, :]
    hands, places = _seen_from_elsewhere(
        _other_hands(batch, draw), _other_paths(knuckle, draw), draw
    )
    varied = hands + places[..., None, :]
    # The face's measured place and size are never exact, and a reclining body is turned.
    varied[..., :2] += draw.normal(0.13, 1, 1, 1, 2)
    roll = draw.normal(0.09, 1, 1) + draw.sometimes(0.3, 1, 1) * draw.uniform(-0.65, 0.65, 1, 1)
    varied = varied @ (turn(roll, 0, 1) * np.exp(draw.normal(0.11, 1, 1, 1, 1)))
    doubt = draw.normal(0.45) + draw.sometimes(0.04) * draw.normal(3)
    return describe(right_handed(varied, doubt), rows * np.exp(draw.normal(0.35) - 0.05))


class _Draws:
    """Random arrays with a leading axis for the batch."""

    def __init__(self, count: int, rng: np.random.Generator) -> None:
        self._count, self._rng = count, rng

    def normal(self, spread: float, *shape: int) -> Floats:
        return self._rng.standard_normal((self._count, *shape), np.float32) * np.float32(spread)

    def uniform(self, low: float, high: float, *shape: int) -> Floats:
        return self._rng.uniform(low, high, (self._count, *shape)).astype(np.float32)

    def sometimes(self, chance: float, *shape: int) -> Floats:
        return (self._rng.random((self._count, *shape)) < chance).astype(np.float32)

    def drifting(self, spread: float, *shape: int) -> Floats:
        """Noise of shape (N, STEPS, *shape) that changes slowly through the segment."""
        waves = np.cos(np.outer(np.linspace(0, np.pi, STEPS), np.arange(4))) * [1, 0.6, 0.4, 0.3]
        noise: Floats = waves.astype(np.float32) @ self.normal(spread, 4, int(np.prod(shape)))
        return noise.reshape(self._count, STEPS, *shape)


def turn(angle: Floats, first: int, second: int) -> Floats:
    matrix = np.broadcast_to(np.eye(3, dtype=np.float32), (*angle.shape, 3, 3)).copy()
    matrix[..., first, first] = matrix[..., second, second] = np.cos(angle)
    matrix[..., first, second], matrix[..., second, first] = np.sin(angle), -np.sin(angle)
    return matrix


def _at_a_desk(batch: Floats, draw: _Draws) -> Floats:
    """Elbows on the desk lift a sign and stand the hands upright. A learner also moves the whole
    arm where a fluent signer moves the wrist, and is careless with the thumb."""
    places = batch[..., MIDDLE_KNUCKLE, :].copy()
    hands = batch - places[..., None, :]
    along = -hands[..., WRIST, :]
    usual = _mean(along, (1,))
    lean = np.arctan2(usual[..., 0], -usual[..., 1])
    lean *= np.clip((2.4 - np.abs(lean)) / 0.6, 0, 1)  # A hand that points down must stay so.
    middle = _mean(places, (1, 2))
    low = np.clip(middle[..., 1] - 0.5, 0, 1)
    hands = hands @ turn(-lean * low * draw.uniform(0, 0.7, 1, 1), 0, 1)
    places += (along - usual) * draw.sometimes(0.5, 1, 1, 1) * draw.uniform(0, 1.5, 1, 1, 1)
    places += (places - _mean(places, (1,))) * np.expm1(draw.normal(0.25, 1, 1, 1))
    places[..., 1] -= draw.uniform(0, 0.45, 1, 1) * np.maximum(middle[..., 1] - 0.5, 0)
    tucked = hands[..., [6], :] - hands[..., [4], :]
    reach = np.array([0.2, 0.6, 1], np.float32)[:, None]
    hands[..., 2:5, :] += (
        tucked * reach * draw.sometimes(0.4, 1, 1, 1, 1) * draw.uniform(0, 0.7, 1, 1, 1, 1)
    )
    moved: Floats = hands + places[..., None, :]
    return moved


def _mean(vectors: Floats, axes: tuple[int, ...]) -> Floats:
    """Over the hands that are there."""
    count = np.maximum((~np.isnan(vectors)).sum(axis=axes, keepdims=True), 1).astype(np.float32)
    mean: Floats = np.nansum(vectors, axis=axes, keepdims=True) / count
    return mean


def _other_hands(batch: Floats, draw: _Draws) -> Floats:
    """Points about the middle knuckle, with other proportions, looser fingers and jitter."""
    bones = batch[..., 1:, :] - batch[..., _PARENTS, :]
    lengths = np.sqrt(np.einsum("...a,...a->...", bones, bones))[..., None]
    looseness = np.tile(np.array([0.25, 1, 1, 1], np.float32), 5)[:, None]
    wobble = draw.drifting(0.1, 2, 20, 3) + np.repeat(draw.drifting(0.09, 2, 5, 3), 4, axis=3)
    wobble *= looseness * draw.uniform(0.2, 1.6, 1, 1, 1, 1)
    bones = bones * np.exp(draw.normal(0.07, 1, 1, 20, 1)) + lengths * wobble
    hands = np.concatenate([bones[..., :1, :] * 0, _ALONG_FINGER @ bones], axis=-2)
    hands += draw.uniform(-1, 1, STEPS, 2, 21, 3) * draw.uniform(0, 0.02, 1, 1, 1, 1)
    hands[..., 2] *= np.exp(draw.normal(0.2, 1, 1, 1))
    angles = draw.drifting(0.16, 2, 3)
    wrist = turn(angles[..., 0], 0, 1) @ turn(angles[..., 1], 0, 2) @ turn(angles[..., 2], 1, 2)
    wrist *= np.exp(draw.normal(0.1, 1, 1, 1, 1))
    turned: Floats = (hands - hands[..., MIDDLE_KNUCKLE, None, :]) @ wrist
    return turned


def _other_paths(places: Floats, draw: _Draws) -> Floats:
    """Larger or smaller movements; away from the face, signs also wander in place."""
    middle, own_middle = _mean(places, (1, 2)), _mean(places, (1,))
    places = places + (places - own_middle) * np.expm1(draw.normal(0.22, 1, 1, 3))
    freedom = np.clip(np.linalg.norm(middle[..., :2], axis=-1, keepdims=True) - 0.5, 0.1, 1.2)
    wander = draw.normal(0.25, 1, 1, 3) + draw.drifting(0.05, 1, 3) + draw.drifting(0.04, 2, 3)
    # Close to a camera, people lift low signs into the picture.
    lift = draw.sometimes(0.35, 1, 1) * draw.uniform(0.15, 0.55, 1, 1)
    places[..., 1] -= lift * np.maximum(middle[..., 1] - 0.4, 0)
    moved: Floats = (places + wander * freedom) * np.array([1, 1, 0], np.float32)
    return moved


def _seen_from_elsewhere(hands: Floats, places: Floats, draw: _Draws) -> tuple[Floats, Floats]:
    """A camera to one side, above or below, and sometimes only an arm's length away."""
    yaw, pitch = draw.normal(0.22, 1, 1), draw.normal(0.16, 1, 1)
    reach = np.clip(np.linalg.norm(places, axis=-1) * 0.7, 0.3, 1.3) * draw.uniform(0.5, 1.3, 1, 1)
    places = places.copy()
    places[..., 2] = -reach
    view = turn(yaw, 0, 2) @ turn(pitch, 1, 2)
    hands, places = hands @ view, (places[..., None, :] @ view)[..., 0, :]
    closeness = draw.sometimes(0.45, 1, 1) * draw.uniform(0, 0.3, 1, 1)
    magnified = (1 / (1 - closeness * reach))[..., None]
    axis = draw.normal(0.4, 1, 1, 3) + np.array([0, 0.8, 0], np.float32)
    places = (axis + (places - axis) * magnified) * np.array([1, 1, 0], np.float32)
    return hands * magnified[..., None], places
