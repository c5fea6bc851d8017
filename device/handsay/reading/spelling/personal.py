"""Letters as one person makes them."""

from collections.abc import Sequence

import numpy as np

from handsay.landmarks import Floats, palm_centre
from handsay.reading.example import Example
from handsay.reading.handshape import MIRROR, centred, hand_size, shape_features
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.shapes import ShapeReader, normalised, softmax, symbol_prior

REACH = 0.2
"""A hand this far from a taught one, in mean feature distance, is half believed to be it."""
EDGE = 0.02
"""How gradually that belief fades."""
RIVALRY = 0.015
"""How much nearer one taught letter must be than another to win."""


class PersonalLetters:
    """Leans the classifier's answer towards taught examples that the hand is close to."""

    def __init__(
        self, alphabet: Alphabet, shapes: ShapeReader, examples: Sequence[Example]
    ) -> None:
        self._shapes = shapes
        drawn_with = {stroke.letter: stroke.drawn_with for stroke in alphabet.strokes}
        hands, suggests = [], []
        for example in examples:
            hand = _held_hand(example) if example.name in alphabet.symbols else None
            if hand is None:
                continue
            # A textbook J is told by its stroke. Learning its shape would turn every I into J.
            if (
                shapes.read(hand[None])[0][0] @ alphabet.among(drawn_with.get(example.name, ""))
                < 0.5
            ):
                hands += [hand, hand * MIRROR]
                suggests += 2 * [
                    alphabet.suggested({alphabet.twins.get(example.name, example.name): 1})
                ]
        self._taught = shape_features(np.array(hands)) if hands else None
        if hands:
            self._suggests = normalised(
                np.array(suggests) * symbol_prior(alphabet, digits_only=False)
            )

    def read(self, hands: Floats) -> tuple[Floats, Floats]:
        """As `ShapeReader.read`."""
        evidence, no_letter = self._shapes.read(hands)
        if self._taught is None:
            return evidence, no_letter
        apart = np.sqrt(((shape_features(hands)[:, None] - self._taught) ** 2).mean(axis=-1))
        belief = 0.99 * (1 + np.tanh((REACH - apart.min(axis=1)) / (2 * EDGE))) / 2
        taught = softmax(-apart / RIVALRY) @ self._suggests
        return evidence + belief[:, None] * (taught - evidence), no_letter * (1 - belief)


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
