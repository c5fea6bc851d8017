"""A typical hand for each symbol, for the drawn signer."""

import numpy as np

from handsay.landmarks import Floats, palm_length
from handsay_training.alphabets import anatomy
from handsay_training.alphabets.recipe import Recipe, Stills
from handsay_training.packing import npz_bytes


def _typical(stills: Stills) -> Floats:
    """An average over signers, turned the way that most of them hold it."""
    _, signer, sizes = np.unique(stills.signers, return_inverse=True, return_counts=True)
    weights = 1 / sizes[signer]
    axes = anatomy.palm_axes(stills.hands).reshape(-1, 9)
    near = np.exp(2 * (axes @ axes.T - 3))
    usual = near[(near @ weights).argmax()]
    facing = anatomy.average(stills.hands, weights * usual)
    hand = anatomy.average(anatomy.turned_like(stills.hands, facing), weights * (usual + 0.05))
    return hand / palm_length(hand)


def build_poses(recipe: Recipe, stills: Stills) -> bytes:
    """A drawn letter's pose is the shape that it starts from."""
    starts = {stroke.letter: stroke.starts_as[0] for stroke in recipe.strokes}
    labels = recipe.alphabet().symbols
    hands = [_typical(stills[stills.labels == starts.get(label, label)]) for label in labels]
    return npz_bytes(labels=np.array(labels), hands=np.array(hands, np.float32))
