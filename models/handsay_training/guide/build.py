"""Writes the guide pack."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from handsay.avatar.movements import FEATURES, MOVEMENTS, UNITS_PER_FACE, at_full_rate
from handsay.packs import CARD, Shelf
from handsay.reading.signs.recogniser import Recogniser
from handsay.reading.signs.strip import present
from handsay.stages import open_recogniser
from handsay_training.corpus import load_clips
from handsay_training.guide.alignment import Performance
from handsay_training.guide.averaging import Average, averages
from handsay_training.guide.card import model_card
from handsay_training.packing import npz_bytes, write_pack
from handsay_training.signs.glosses import Glosses
from handsay_training.signs.takes import Take, make_takes

PACK = "guide-ase"
TRAINING = "signs/train/wlasl-*.npz"
"""The clips of learners at a desk are no model to copy."""


def build_guide_pack(packs: Path) -> None:
    takes = make_takes(load_clips(TRAINING))
    chosen = choose_averages(takes, open_recogniser(vocabulary="all", packs=Shelf.over(packs)))
    write_pack(
        packs / PACK,
        {MOVEMENTS: movements_file(chosen)},
        version="1.0.0",
        licence="Non-commercial use only: averaged from WLASL",
        commercial_use=False,
        features=FEATURES,
        parameters={"language": "ase"},
    )
    (packs / PACK / CARD).write_text(model_card([*chosen.values()]), encoding="utf-8")


def choose_averages(
    takes: Sequence[Take], recogniser: Recogniser
) -> dict[tuple[str, ...], Average]:
    """By each sign's names, the most widely shared variant that still looks like the sign."""
    glosses = Glosses(take.label for take in takes)
    by_sign: dict[tuple[str, ...], list[Take]] = {}
    for take in takes:
        for number in glosses.numbers(take.label):
            by_sign.setdefault(glosses.entries[number], []).append(take)
    chosen = {}
    for names, own in sorted(by_sign.items()):
        best = None
        for average in averages([Performance.of(take) for take in own]):
            ranked = recogniser.match(at_full_rate(average.stroke)).ranked
            if ranked[0].label in names:
                best = average
                break
            # Many signs have twins, so being among the choices will do.
            if best is None and any(choice.label in names for choice in ranked):
                best = average
        if best:
            chosen[names] = best
    return chosen


def movements_file(chosen: Mapping[tuple[str, ...], Average]) -> bytes:
    strokes = [average.stroke for average in chosen.values()]
    whole = [np.nan_to_num(stroke * UNITS_PER_FACE).round() for stroke in strokes]
    return npz_bytes(
        glosses=np.array([name for names in chosen for name in names]),
        owners=np.repeat(np.arange(len(chosen)), list(map(len, chosen))),
        starts=np.cumsum([0, *map(len, strokes[:-1])]),
        changes=np.concatenate([np.diff(one, axis=0, prepend=0) for one in whole]).astype(np.int16),
        two_handed=np.array([present(stroke)[0, 1] for stroke in strokes]),
        signers=np.array([average.signers for average in chosen.values()], np.uint8),
    )
