"""Trains, quantises, calibrates and measures the sign pack."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from handsay.packs import SHIPPED, Shelf, open_pack
from handsay.reading.signs.glossary import Calibration
from handsay.reading.signs.recogniser import Recogniser
from handsay.reading.signs.segments import Scoring
from handsay.reading.spelling import speller
from handsay.stages import SIGN_PACK, open_recogniser
from handsay_training.corpus import load_clips
from handsay_training.packing import CARD
from handsay_training.quantise import to_int8
from handsay_training.signs.assembly import pack_files, write_sign_pack
from handsay_training.signs.calibration import (
    START_CALIBRATION,
    START_SCORING,
    calibrate_confidence,
    calibrate_fluency,
    calibrate_scoring,
)
from handsay_training.signs.card import model_card
from handsay_training.signs.encoder_training import train_encoder
from handsay_training.signs.gate_training import train_gate
from handsay_training.signs.glosses import Glosses
from handsay_training.signs.splits import TRAINING, held_out, unseen
from handsay_training.signs.takes import Take, make_takes
from handsay_training.signs.timing import Timing

ENCODER_STEPS, SIBLING_STEPS, GATE_STEPS = (10000, 3000, 2500), (2000, 1500), 5500
CALIBRATION_SEGMENTS = 300


def build_sign_pack(work: Path, packs: Path = SHIPPED) -> None:
    """`work` keeps the checkpoints, from which a stopped run resumes, and the sibling pack."""
    work.mkdir(parents=True, exist_ok=True)
    takes = make_takes(load_clips(TRAINING))
    glosses = Glosses(take.label for take in takes)
    signs = [take for take in takes if glosses.numbers(take.label)]
    timing = Timing(signs, np.random.default_rng(0))
    cuts = (timing.cut, timing.quick) * (CALIBRATION_SEGMENTS // 2)
    typical = timing.features([cut(timing.neighbour()) for cut in cuts])
    seen = [take for take in takes if not held_out(take)]
    gate = to_int8(train_gate(seen, GATE_STEPS, work / f"gate-{GATE_STEPS}.pt"), typical)

    def files_for(name: str, some: Sequence[Take], steps: Sequence[int]) -> dict[str, bytes]:
        encoder = train_encoder(some, glosses, steps, work / name)
        return pack_files(to_int8(encoder, typical), gate, some, glosses)

    fewer = [t for t in signs if not held_out(t) and not unseen(glosses.numbers(t.label))]
    sibling = files_for("sibling", fewer, SIBLING_STEPS)
    calibration, scoring = calibrate(work, sibling, [t for t in signs if held_out(t)], glosses)
    write_sign_pack(packs, files_for("encoder", signs, ENCODER_STEPS), calibration, scoring)
    (packs / SIGN_PACK / CARD).write_text(model_card(signs, glosses), encoding="utf-8")


def calibrate(
    work: Path, sibling: dict[str, bytes], strangers: Sequence[Take], glosses: Glosses
) -> tuple[Calibration, Scoring]:
    """Leaves the calibrated sibling pack in `work`."""
    calibration, scoring = START_CALIBRATION, START_SCORING

    def so_far(vocabulary: str = "everyday") -> Recogniser:
        write_sign_pack(work, sibling, calibration, scoring)
        return open_recogniser(vocabulary=vocabulary, packs=Shelf.over(work))

    calibration = calibrate_confidence(so_far(), strangers, glosses)
    alphabet = speller.Speller(open_pack("alphabet-ase", speller.FEATURES))
    scoring = calibrate_scoring(so_far(), alphabet, strangers, glosses)
    calibration = calibrate_fluency(so_far("all"), strangers, glosses)
    write_sign_pack(work, sibling, calibration, scoring)
    return calibration, scoring
