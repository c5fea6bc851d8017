"""The data sets that packs are trained and measured on."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from handsay.errors import InputError
from handsay.landmarks import absent
from handsay.recordings.recording import Recording


@dataclass(frozen=True)
class Clip:
    """One labelled recording. A photo is a clip of one frame."""

    label: str
    signer: str
    source: str
    recording: Recording


def datasets() -> Path:
    """The folder that HANDSAY_DATASETS names."""
    folder = os.environ.get("HANDSAY_DATASETS")
    if not folder or not Path(folder).is_dir():
        raise InputError("Set HANDSAY_DATASETS to the folder that holds the data sets.")
    return Path(folder)


def load_clips(pattern: str) -> list[Clip]:
    """Every clip in the corpus files that match, such as `signs/dev/wlasl-*.npz`."""
    paths = sorted(datasets().glob(pattern))
    if not paths:
        raise InputError(f"Nothing in {datasets()} matches {pattern}.")
    return [clip for path in paths for clip in _read(path)]


def _read(path: Path) -> list[Clip]:
    corpus = dict(np.load(path))
    cuts = corpus["offsets"][1:-1]
    recordings = map(
        Recording,
        np.split(corpus["time"].astype(np.float64), cuts),
        np.split(corpus["hands"].astype(np.float32), cuts),
        np.split(corpus["head"].astype(np.float32), cuts),
        np.split(absent(len(corpus["time"]), 6, 2), cuts),
    )
    names = (map(str, corpus[column]) for column in ("label", "signer", "source"))
    return list(map(Clip, *names, recordings))
