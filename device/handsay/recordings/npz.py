"""Recordings as .npz files: `time`, `hands`, `head` and, optionally, `face`."""

import zipfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handsay.errors import InputError
from handsay.files import open_input, replacing
from handsay.landmarks import absent
from handsay.recordings.recording import Recording

Arrays = Mapping[str, NDArray[Any]]

FORMAT = 1
FRAME_SHAPES = {"time": (), "hands": (2, 21, 3), "head": (3,), "face": (6, 2)}
LARGEST_BYTES = 1_000_000_000
"""Unpacked. That is 15 hours at 30 frames a second."""
FARTHEST_HEIGHTS = 20.0
"""No point lies this many picture heights out, so larger numbers are in another unit."""
SLOWEST_FRAME_SECONDS = 4.0
"""No camera is usually this slow, so larger steps are in another unit, such as milliseconds."""


def is_recording(path: Path) -> bool:
    with open_input(path) as file:
        return path.suffix.lower() == ".npz" or file.read(4) == b"PK\x03\x04"


def read_recording(path: Path) -> Recording:
    arrays = read_arrays(path, [*FRAME_SHAPES, "format", "offsets"])
    if "format" in arrays and arrays["format"].tolist() != FORMAT:
        raise InputError(f"{path} was made by a newer handsay. Upgrade to read it.")
    if "offsets" in arrays and arrays["offsets"].size > 2:
        raise InputError(f"{path} holds many recordings end to end. Save each in its own file.")
    return from_arrays(arrays, str(path))


def write_recording(path: Path, recording: Recording) -> None:
    write_arrays(path, {"format": np.array(FORMAT), **vars(recording)})


def read_arrays(path: Path, names: Iterable[str]) -> dict[str, NDArray[Any]]:
    """Those of the named arrays that an .npz file holds. Nothing is unpickled."""
    with open_input(path) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                held = {member.filename.removesuffix(".npy"): member for member in archive.filelist}
                wanted = {name: held[name] for name in names if name in held}
                if sum(member.file_size for member in wanted.values()) > LARGEST_BYTES:
                    raise InputError(f"{path} unpacks to more than {LARGEST_BYTES / 1e9:g} GB.")
                return {
                    name: np.lib.format.read_array(archive.open(member), allow_pickle=False)
                    for name, member in wanted.items()
                }
        except (
            *(zipfile.BadZipFile, zlib.error, EOFError, OSError),
            *(ValueError, RuntimeError, MemoryError),
        ) as error:
            raise InputError(f"{path} is not an .npz file of plain arrays: {error}.") from error


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with replacing(path) as file:
        np.savez_compressed(file, **arrays)


def from_arrays(arrays: Arrays, origin: str) -> Recording:
    """Checks arrays from outside. `origin` names them in an error."""
    try:
        return _checked(arrays)
    except ValueError as error:
        raise InputError(f"{origin} is not a usable recording: {error}.") from error


def _checked(arrays: Arrays) -> Recording:
    for name in ("time", "hands", "head"):
        if name not in arrays:
            raise ValueError(f"it has no `{name}` array")
    frames = arrays["time"].size
    if not frames:
        raise ValueError("it has no frames")
    arrays = {"face": absent(frames, *FRAME_SHAPES["face"]), **arrays}
    for name, shape in FRAME_SHAPES.items():
        if arrays[name].shape != (frames, *shape):
            raise ValueError(f"`{name}` has shape {arrays[name].shape}, not {(frames, *shape)}")
        if arrays[name].dtype.kind not in "fiu":
            raise ValueError(f"`{name}` does not hold numbers")
        if name != "time" and (np.abs(arrays[name]) > FARTHEST_HEIGHTS).any():
            raise ValueError(f"`{name}` is not in picture heights")
    time = arrays["time"].astype(np.float64)
    if not np.isfinite(time).all() or (np.diff(time) < 0).any():
        raise ValueError("`time` must be in seconds and never run backwards")
    if frames > 1 and time[0] == time[-1]:
        raise ValueError("`time` never advances")
    if frames > 1 and (step := np.median(np.diff(time))) > SLOWEST_FRAME_SECONDS:
        raise ValueError(f"`time` must be in seconds, but its frames are {step:.3g} apart")
    hands, head, face = (arrays[name].astype(np.float32) for name in ("hands", "head", "face"))
    # Later stages test one point to learn whether the whole is there.
    hands[np.isnan(hands).any(axis=(2, 3))] = np.nan
    head[np.isnan(head).any(axis=1) | (head[:, 2] <= 0)] = np.nan
    face[np.isnan(face).any(axis=(1, 2))] = np.nan
    return Recording(time, hands, head, face)
