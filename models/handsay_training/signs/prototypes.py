"""Each entry's prototypes: one for each of its variants."""

from collections.abc import Sequence

import numpy as np

from handsay.landmarks import Floats
from handsay.network import Network
from handsay.reading.signs.encoder import unit
from handsay.reading.signs.features import segment_features
from handsay.reading.signs.glossary import prototypes_of
from handsay_training.corpus import load_clips
from handsay_training.packing import npz_bytes
from handsay_training.signs.gestures import gesture, loose_hands
from handsay_training.signs.glosses import Glosses
from handsay_training.signs.takes import Take, make_takes
from handsay_training.signs.usage import usage

VARIANT_SIMILARITY = 0.7
"""Takes more alike than this are one variant, and share a prototype."""
MOST_VARIANTS = 4
GESTURES, GESTURE_PROTOTYPES = 4000, 256


def prototype_file(encoder: bytes, takes: Sequence[Take], glosses: Glosses) -> bytes:
    """Made with the int8 encoder, as the device's own embeddings are."""
    network = Network(encoder)
    members: dict[int, list[Floats]] = {}
    for take in takes:
        cuts = [network(features)[0] for features in segment_features([take.strip, take.stroke])]
        for number in glosses.numbers(take.label):
            members.setdefault(number, []).append(unit(np.sum(cuts, axis=0)))
    # An entry with no take, as in the sibling pack, gets a prototype that matches nothing.
    nothing = np.zeros((1, len(cuts[0])), np.float32)
    variants = [
        prototypes_of(_variants(members[number])) if number in members else nothing
        for number in range(len(glosses.entries))
    ]
    prototypes = np.concatenate(variants)
    scale = np.float32(np.abs(prototypes).max() / 127)
    return npz_bytes(
        prototypes=np.round(prototypes / scale).astype(np.int8),
        scale=scale,
        owners=np.repeat(np.arange(len(variants), dtype=np.int16), list(map(len, variants))),
        gestures=_gesture_prototypes(network, takes).astype(np.float16),
        usage=usage(glosses.entries),
    )


def _gesture_prototypes(network: Network, takes: Sequence[Take]) -> Floats:
    """The centres of clusters of idle hands and synthesised gestures."""
    rng = np.random.default_rng(0)
    idle = make_takes(load_clips("not-signing/idle.npz"))
    loose = loose_hands([*takes, *idle])
    strips = [gesture(loose, rng)[: rng.integers(20, 95)] for _ in range(GESTURES)]
    strips += [take.strip for take in idle]
    points = unit(np.stack([network(segment_features([strip])[0])[0] for strip in strips]))
    centres = points[rng.choice(len(points), GESTURE_PROTOTYPES, replace=False)]
    for _ in range(15):
        members = np.eye(len(centres), dtype=np.float32)[(points @ centres.T).argmax(axis=1)]
        centres = unit(members.T @ points + 1e-3 * centres)
    return centres


def _variants(embeddings: list[Floats]) -> Floats:
    """Merges the nearest two until those left are few and distinct."""
    sums = list(embeddings)
    while True:
        means = unit(np.stack(sums))
        similarity = means @ means.T - 2 * np.eye(len(means))
        first, second = sorted(divmod(int(similarity.argmax()), len(means)))
        if similarity.max() < VARIANT_SIMILARITY and len(means) <= MOST_VARIANTS:
            return means
        sums[first] = sums[first] + sums.pop(second)
