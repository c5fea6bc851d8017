"""The sign pack's two networks."""

from enum import IntEnum

import numpy as np

from handsay.landmarks import Floats
from handsay.network import Network
from handsay.packs import Pack
from handsay.reading.spelling.shapes import softmax


class Activity(IntEnum):
    """What the gate takes a segment to be, in the order of its outputs."""

    SIGN = 0
    FRAGMENT = 1
    """Part of a sign, or more than one."""
    SPELLING = 2
    IDLE = 3
    QUICK = 4
    """One sign, shortened and run into its neighbours."""


class Encoder:
    """Both take one segment's features."""

    def __init__(self, pack: Pack) -> None:
        self._encoder = Network(pack.read("encoder.tflite"))
        self._gate = Network(pack.read("gate.tflite"))

    def embed(self, features: Floats) -> Floats:
        """A unit vector. Two takes of one sign point the same way."""
        return unit(self._encoder(features)[0])

    def activity(self, features: Floats) -> Floats:
        """The chance of each `Activity`."""
        return softmax(self._gate(features)[0])


def unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return units
