"""Each entry's prototypes: one for each of its variants."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from handsay.landmarks import Floats
from handsay.network import Network
from handsay.reading.signs.encoder import unit
from handsay.reading.signs.features import both_hands, segment_features
from handsay.reading.signs.glossary import prototypes_of
from handsay_training.corpus import load_clips
from handsay_training.packing import npz_bytes
from handsay_training.signs.gestures import gesture, loose_hands, wandering
from handsay_training.signs.glosses import Glosses
from handsay_training.signs.takes import Take, make_takes
from handsay_training.signs.usage import usage

VARIANT_SIMILARITY = 0.7
"""Takes more alike than this are one variant, and share a prototype."""
MOST_VARIANTS = 4
GESTURES, GESTURE_PROTOTYPES = 4000, 256


class _Variant(NamedTuple):
    total: Floats
    """The sum of its takes' embeddings."""
    both_hands: float
    """The least among its takes."""


def prototype_file(encoder: bytes, takes: Sequence[Take], glosses: Glosses) -> bytes:
    """Made with the int8 encoder, as the device's own embeddings are."""
    network = Network(encoder)
    members: dict[int, list[_Variant]] = {}
    # The desk clips teach the encoder, but many are cut mid-sign and would be poor prototypes.
    for take in (take for take in takes if take.source != "desk"):
        cuts = segment_features([take.strip, take.stroke])
        embedding = unit(np.sum([network(features)[0] for features in cuts], axis=0))
        for number in glosses.numbers(take.label):
            members.setdefault(number, []).append(_Variant(embedding, both_hands(cuts[1])))
    entries = [_merged(members.get(number, [])) for number in range(len(glosses.entries))]
    # An entry with no take, as in the sibling pack, gets a prototype that matches nothing.
    nothing = np.zeros((1, len(embedding)), np.float32)
    variants = [prototypes_of(_directions(entry)) if entry else nothing for entry in entries]
    two_handed = [share for entry in entries for share in [v.both_hands for v in entry] or [0]]
    prototypes = np.concatenate(variants)
    scale = np.float32(np.abs(prototypes).max() / 127)
    said, fluent_factor = usage(glosses.entries)
    return npz_bytes(
        prototypes=np.round(prototypes / scale).astype(np.int8),
        scale=scale,
        owners=np.repeat(np.arange(len(variants), dtype=np.int16), list(map(len, variants))),
        two_handed=np.array(two_handed, np.float16),
        gestures=_gesture_prototypes(network, takes).astype(np.float16),
        usage=said,
        fluent_factor=fluent_factor,
    )


def _gesture_prototypes(network: Network, takes: Sequence[Take]) -> Floats:
    """The centres of clusters of idle hands and synthesised gestures."""
    rng = np.random.default_rng(0)
    idle = make_takes(load_clips("not-signing/idle.npz"))
    loose = loose_hands([*takes, *idle])
    strips = [gesture(loose, rng)[: rng.integers(20, 95)] for _ in range(GESTURES)]
    strips += [wandering(take, rng)[: rng.integers(20, 95)] for take in takes[::4]]
    strips = [strip for strip in strips if len(strip)] + [take.strip for take in idle]
    points = unit(np.stack([network(segment_features([strip])[0])[0] for strip in strips]))
    centres = points[rng.choice(len(points), GESTURE_PROTOTYPES, replace=False)]
    for _ in range(15):
        members = np.eye(len(centres), dtype=np.float32)[(points @ centres.T).argmax(axis=1)]
        centres = unit(members.T @ points + 1e-3 * centres)
    return centres


def _directions(variants: Sequence[_Variant]) -> Floats:
    return unit(np.stack([variant.total for variant in variants]))


def _merged(takes: Sequence[_Variant]) -> list[_Variant]:
    """Merges the nearest two until those left are few and distinct."""
    variants = list(takes)
    while len(variants) > 1:
        directions = _directions(variants)
        similarity = directions @ directions.T - 2 * np.eye(len(variants))
        if similarity.max() < VARIANT_SIMILARITY and len(variants) <= MOST_VARIANTS:
            break
        first, second = sorted(divmod(int(similarity.argmax()), len(variants)))
        one, other = variants[first], variants.pop(second)
        variants[first] = _Variant(one.total + other.total, min(one.both_hands, other.both_hands))
    return variants
