"""Puts trained networks together as a sign pack."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from handsay.reading.signs.features import FEATURES
from handsay.reading.signs.glossary import Calibration
from handsay.reading.signs.segments import Scoring
from handsay.stages import SIGN_PACK
from handsay_training.packing import write_pack
from handsay_training.signs.glosses import Glosses, read_list
from handsay_training.signs.prototypes import prototype_file
from handsay_training.signs.takes import Take
from handsay_training.signs.usage import ALARMING

VERSION = "1.1.0"
LICENCE = "Non-commercial use only: trained on WLASL"


def pack_files(
    encoder: bytes, gate: bytes, takes: Sequence[Take], glosses: Glosses
) -> dict[str, bytes]:
    names = {
        "entries": glosses.entries,
        "everyday": read_list("everyday.txt"),
        "alarming": [gloss for gloss in ALARMING if glosses.numbers(gloss)],
    }
    return {
        "encoder.tflite": encoder,
        "gate.tflite": gate,
        "prototypes.npz": prototype_file(encoder, takes, glosses),
        "glosses.json": json.dumps(names).encode(),
    }


def write_sign_pack(
    packs: Path, files: dict[str, bytes], calibration: Calibration, scoring: Scoring
) -> None:
    write_pack(
        packs / SIGN_PACK,
        files,
        version=VERSION,
        licence=LICENCE,
        commercial_use=False,
        features=FEATURES,
        parameters={
            "language": "ase",
            "calibration": asdict(calibration),
            "scoring": asdict(scoring),
        },
    )
