"""Taught signs as one .npz file, to keep or to carry to another box.

It holds the examples' recordings end to end. Example `n` is called `label[n]`, and is the frames
from `offsets[n]` to `offsets[n + 1]`.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import numpy as np

from handsay.errors import InputError
from handsay.reading.example import Example
from handsay.recordings.npz import FRAME_SHAPES, from_arrays, read_arrays, write_arrays
from handsay.recordings.recording import Recording
from handsay.teaching.limits import MOST_SIGNS, MOST_TAKES, check_length, sign_name

VERSION_KEY = "taught_signs_format"
FORMAT = 1


def export_examples(path: Path, examples: Sequence[Example]) -> None:
    """It replaces an earlier export, but no other file, and never with an empty one."""
    if path.is_file() and path.stat().st_size:
        if not _is_export(path):
            raise InputError(f"{path} exists and is not an export of signs. Choose another name.")
        if not examples:
            raise InputError(f"No sign is taught here, so {path} was left as it is.")
    recordings = [Recording.collect([]), *(example.recording for example in examples)]
    frames = {name: np.concatenate([vars(r)[name] for r in recordings]) for name in FRAME_SHAPES}
    index = {
        VERSION_KEY: np.array(FORMAT),
        "label": np.array([example.name for example in examples], str),
        "offsets": np.cumsum([len(recording) for recording in recordings]),
    }
    write_arrays(path, index | frames)


def _is_export(path: Path) -> bool:
    with suppress(InputError):
        return VERSION_KEY in read_arrays(path, [VERSION_KEY])
    return False


def read_exported(path: Path) -> list[Example]:
    """Every example in the file, or an error if any part of it is wrong."""
    arrays = read_arrays(path, [VERSION_KEY, "label", "offsets", *FRAME_SHAPES])
    if VERSION_KEY not in arrays:
        raise InputError(f"{path} was not written by `handsay signs export`.")
    if arrays.pop(VERSION_KEY).tolist() != FORMAT:
        raise InputError(f"{path} was written by a newer handsay. Upgrade to import it.")
    labels, offsets = arrays.pop("label", np.empty(0)), arrays.pop("offsets", np.empty(0))
    if not (
        labels.dtype.kind == "U"
        and labels.ndim == 1
        and labels.size <= MOST_SIGNS * MOST_TAKES
        and offsets.dtype.kind == "i"
        and offsets.shape == (labels.size + 1,)
        and offsets[0] == 0
        and (np.diff(offsets) > 0).all()
        and all(array.shape[:1] == (offsets[-1],) for array in arrays.values())
    ):
        raise InputError(f"{path} is damaged: its list of examples does not match its frames.")
    examples = []
    for label, (start, end) in zip(labels.tolist(), pairwise(offsets), strict=True):
        name = sign_name(label)
        origin = f"{name} in {path}"
        recording = from_arrays({key: array[start:end] for key, array in arrays.items()}, origin)
        check_length(len(recording), recording.time[-1] - recording.time[0], origin)
        if np.isnan(recording.hands).all():
            raise InputError(f"{origin} has no hands in it.")
        examples.append(Example(name, recording))
    return examples
