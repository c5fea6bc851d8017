"""Recordings as .npz files: `time`, `hands`, `head` and, optionally, `face`."""

import math
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from handsay.errors import InputError
from handsay.files import open_input, replacing
from handsay.landmarks import absent
from handsay.recordings.recording import Recording

Arrays = Mapping[str, NDArray[Any]]

FORMAT = 1
FRAME_SHAPES = {"time": (), "hands": (2, 21, 3), "head": (3,), "face": (6, 2)}
POINTS = ("hands", "head", "face")
MOST_FRAMES = 10_000_000
"""That is 92 hours at 30 frames a second."""
LARGEST_BYTES = 1_000_000_000
"""Unpacked, for arrays that are read whole."""
PIECE_FRAMES = 500
"""Held at once. It is also the most tracking that an interruption loses."""
FARTHEST_HEIGHTS = 20.0
"""No point lies this many picture heights out, so larger numbers are in another unit."""
SLOWEST_FRAME_SECONDS = 4.0
"""No camera is usually this slow, so larger steps are in another unit, such as milliseconds."""


def is_recording(path: Path) -> bool:
    with open_input(path) as file:
        return path.suffix.lower() == ".npz" or file.read(4) == b"PK\x03\x04"


def read_recording(path: Path) -> Recording:
    with open_recording(path, MOST_FRAMES) as (pieces, _):
        return next(pieces)


@contextmanager
def open_recording(
    path: Path, piece_frames: int = PIECE_FRAMES
) -> Iterator[tuple[Iterator[Recording], float]]:
    """A recording piece by piece, so that a long one need not fit in memory, and its last time."""
    with open_input(path) as file:
        with _unpacking(path):
            archive = zipfile.ZipFile(file)
            whole = _load(archive, ["time", "format", "offsets"], path)
            rows = {name: _rows(archive, name, path) for name in _held(archive, POINTS)}
        if "format" in whole and whole["format"].tolist() != FORMAT:
            raise InputError(f"{path} was made by a newer handsay. Upgrade to read it.")
        if "offsets" in whole and whole["offsets"].size > 2:
            raise InputError(f"{path} holds many recordings end to end. Save each in its own file.")
        with _checking(str(path)):
            time = _checked_time({**whole, **rows})

        def pieces() -> Iterator[Recording]:
            for start in range(0, len(time), piece_frames):
                part = slice(start, min(start + piece_frames, len(time)))
                with _unpacking(path):
                    points = {name: array[part] for name, array in rows.items()}
                with _checking(str(path)):
                    piece = _checked_points(time[part], points)
                yield piece

        yield pieces(), float(time[-1])


def write_recording(path: Path, recording: Recording) -> None:
    write_pieces(path, [recording])


def write_pieces(path: Path, pieces: Iterable[Recording]) -> None:
    """One recording. Its arrays wait beside it until their length is known: /tmp may be memory."""
    with replacing(path) as file, ExitStack() as stack:
        spools = {n: stack.enter_context(TemporaryFile(dir=path.parent)) for n in FRAME_SHAPES}
        types = {name: "<f8" if name == "time" else "<f4" for name in spools}
        frames = 0
        for piece in pieces:
            frames += len(piece)
            for name, spool in spools.items():
                spool.write(getattr(piece, name).astype(types[name]).tobytes())
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with archive.open("format.npy", "w") as member:
                npy.write_array(member, np.array(FORMAT))
            for name, spool in spools.items():
                shape = (frames, *FRAME_SHAPES[name])
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    header = {"descr": types[name], "fortran_order": False, "shape": shape}
                    npy.write_array_header_1_0(member, header)
                    spool.seek(0)
                    shutil.copyfileobj(spool, member)


def read_arrays(path: Path, names: Iterable[str]) -> dict[str, NDArray[Any]]:
    """Those of the named arrays that an .npz file holds. Nothing is unpickled."""
    with open_input(path) as file, _unpacking(path):
        return _load(zipfile.ZipFile(file), names, path)


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with replacing(path) as file:
        np.savez_compressed(file, **arrays)


def from_arrays(arrays: Arrays, origin: str) -> Recording:
    """Checks arrays from outside. `origin` names them in an error."""
    with _checking(origin):
        return _checked_points(_checked_time(arrays), arrays)


@dataclass(frozen=True)
class _Rows:
    """An array that is still in its archive. Slices must be taken in order."""

    member: IO[bytes]
    shape: tuple[int, ...]
    dtype: np.dtype[Any]

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        shape = (rows.stop - rows.start, *self.shape[1:])
        content = self.member.read(math.prod(shape) * self.dtype.itemsize)
        return np.frombuffer(content, self.dtype).reshape(shape)


def _rows(archive: zipfile.ZipFile, name: str, path: Path) -> _Rows | NDArray[Any]:
    member = archive.open(f"{name}.npy")
    if npy.read_magic(member) == (1, 0):
        shape, by_columns, dtype = npy.read_array_header_1_0(member)
        if not by_columns:
            return _Rows(member, shape, dtype)
    return _load(archive, [name], path)[name]


def _held(archive: zipfile.ZipFile, names: Iterable[str]) -> list[str]:
    return [name for name in names if f"{name}.npy" in archive.namelist()]


def _load(archive: zipfile.ZipFile, names: Iterable[str], path: Path) -> dict[str, NDArray[Any]]:
    members = {name: archive.getinfo(f"{name}.npy") for name in _held(archive, names)}
    if sum(member.file_size for member in members.values()) > LARGEST_BYTES:
        raise InputError(f"{path} unpacks to more than {LARGEST_BYTES / 1e9:g} GB.")
    return {
        name: npy.read_array(archive.open(member), allow_pickle=False)
        for name, member in members.items()
    }


@contextmanager
def _unpacking(path: Path) -> Iterator[None]:
    try:
        yield
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError),
        *(ValueError, RuntimeError, MemoryError, TokenError),
    ) as error:
        raise InputError(f"{path} is not an .npz file of plain arrays: {error}.") from error


@contextmanager
def _checking(origin: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{origin} is not a usable recording: {error}.") from error


def _checked_time(arrays: Mapping[str, _Rows | NDArray[Any]]) -> NDArray[np.float64]:
    """It also checks that the other arrays fit it."""
    for name in ("time", "hands", "head"):
        if name not in arrays:
            raise ValueError(f"it has no `{name}` array")
    frames = math.prod(arrays["time"].shape)
    if not 0 < frames <= MOST_FRAMES:
        raise ValueError(f"it has over {MOST_FRAMES:,} frames" if frames else "it has no frames")
    for name, shape in FRAME_SHAPES.items():
        if name in arrays and arrays[name].shape != (frames, *shape):
            raise ValueError(f"`{name}` has shape {arrays[name].shape}, not {(frames, *shape)}")
        if name in arrays and arrays[name].dtype.kind not in "fiu":
            raise ValueError(f"`{name}` does not hold numbers")
    time = np.array(arrays["time"], np.float64)
    if not np.isfinite(time).all() or (np.diff(time) < 0).any():
        raise ValueError("`time` must be in seconds and never run backwards")
    if frames > 1 and time[0] == time[-1]:
        raise ValueError("`time` never advances")
    if frames > 1 and (step := np.median(np.diff(time))) > SLOWEST_FRAME_SECONDS:
        raise ValueError(f"`time` must be in seconds, but its frames are {step:.3g} apart")
    return time


def _checked_points(time: NDArray[np.float64], arrays: Arrays) -> Recording:
    arrays = {"face": absent(len(time), *FRAME_SHAPES["face"]), **arrays}
    for name in POINTS:
        if (np.abs(arrays[name]) > FARTHEST_HEIGHTS).any():
            raise ValueError(f"`{name}` is not in picture heights")
    hands, head, face = (arrays[name].astype(np.float32) for name in POINTS)
    # Later stages test one point to learn whether the whole is there.
    hands[np.isnan(hands).any(axis=(2, 3))] = np.nan
    head[np.isnan(head).any(axis=1) | (head[:, 2] <= 0)] = np.nan
    face[np.isnan(face).any(axis=(1, 2))] = np.nan
    return Recording(time, hands, head, face)
