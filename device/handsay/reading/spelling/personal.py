"""Letters as one person makes them."""

from collections.abc import Sequence

import numpy as np

from handsay.landmarks import Floats, palm_centre
from handsay.packs import Pack
from handsay.reading.example import Example
from handsay.reading.handshape import MIRROR, centred, hand_size, shape_features
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.shapes import ShapeReader, sigmoid, softmax

POSES = "poses.npz"
REACH = 0.28
"""A hand this far from a taught one, in mean feature distance, is half believed to be it."""
EDGE = 0.02
"""How gradually that belief fades."""
RIVALRY = 0.015
"""How much nearer one taught letter must be than another to win."""


class PersonalLetters:
    """Leans the classifier's answer towards taught examples that the hand is close to."""

    def __init__(self, pack: Pack, shapes: ShapeReader, examples: Sequence[Example]) -> None:
        alphabet, self._shapes = Alphabet.of(pack.parameters), shapes
        drawn_with = {stroke.letter: stroke.drawn_with for stroke in alphabet.strokes}
        hands, names = [], []
        for example in examples:
            hand = _held_hand(example) if example.name in alphabet.symbols else None
            # A textbook J is told by its stroke. Learning its shape would turn every I into J.
            textbook = alphabet.among(drawn_with.get(example.name, ""))
            if hand is not None and shapes.read(hand[None])[0][0] @ textbook < 0.5:
                hands.append(hand)
                names.append(example.name)
        self._ideals = np.array([shapes.ideal(name) for name in names])
        if names:
            poses, taught = pack.arrays(POSES), list("".join(map(alphabet.with_twin, names)))
            self._taught = _both_ways(np.array(hands))
            self._usual = _both_ways(poses["hands"][~np.isin(poses["labels"], taught)])

    def read(self, hands: Floats) -> tuple[Floats, Floats]:
        """As `ShapeReader.read`."""
        evidence, no_letter = self._shapes.read(hands)
        if not len(self._ideals):
            return evidence, no_letter
        seen = shape_features(hands)
        apart = _distances(seen, self._taught)
        # A hand that is nearer to another letter's usual shape stays that letter.
        reach = _distances(seen, self._usual).min(axis=1, initial=REACH)
        belief = 0.99 * sigmoid((reach - apart.min(axis=1)) / EDGE)
        taught = softmax(-apart / RIVALRY) @ self._ideals
        return evidence + belief[:, None] * (taught - evidence), no_letter * (1 - belief)


def _both_ways(hands: Floats) -> Floats:
    """Features (2, N, features) as shown and mirrored."""
    return np.array([shape_features(hands), shape_features(hands * MIRROR)])


def _distances(seen: Floats, known: Floats) -> Floats:
    """(seen, known), whichever hand either was made with."""
    distances: Floats = np.sqrt(((seen[:, None, None] - known) ** 2).mean(axis=-1)).min(axis=1)
    return distances


def _held_hand(example: Example) -> Floats | None:
    """The shape that the higher hand keeps for most of the time that it is up."""
    recording = example.recording
    depth = np.nan_to_num(palm_centre(recording.hands)[..., 1], nan=np.inf)
    depth[~np.isfinite(recording.hands).all(axis=(2, 3))] = np.inf
    seen = np.flatnonzero(np.isfinite(depth).any(axis=1))
    if not len(seen):
        return None
    hands = recording.hands[seen, depth[seen].argmin(axis=1)]
    height = depth[seen].min(axis=1)
    hands = hands[height <= height.min() + hand_size(hands).max()]
    points = centred(hands)
    typical = np.abs(points - np.median(points, axis=0)).mean(axis=(1, 2))
    hand: Floats = points[typical <= np.median(typical)].mean(axis=0)
    return hand
