"""A pack's two forms: the folder that is shipped, and the one zip file that travels."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import BinaryIO

from handsay.errors import PackError
from handsay.files import replacing
from handsay.packs.pack import FILE_NAME, Pack, checked_pack

SUFFIX = ".pack"
LARGEST_BYTES = 64_000_000
"""Packed or unpacked. A pack in use is held in memory."""
MOST_FILES = 100
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


def load_pack(path: Path) -> Pack:
    """From either form."""
    try:
        if path.is_dir():
            return checked_pack(path, lambda name: _content(path / name))
        if path.exists() and not path.is_file():
            raise PackError(f"{path} is not a regular file.")
        with path.open("rb") as file:
            return _unzip(file, path)
    except OSError as error:
        raise PackError(f"Cannot read {error.filename or path}: {error.strerror}.") from error


def receive_pack(stream: BinaryIO) -> Pack:
    """From a pipe, which may never end."""
    return _unzip(io.BytesIO(stream.read(LARGEST_BYTES + 1)), Path("The file"))


def _unzip(file: BinaryIO, source: Path) -> Pack:
    """Into memory: no name in the archive ever becomes a path."""
    _require_small(source, file.seek(0, 2))
    try:
        with zipfile.ZipFile(file) as archive:
            members = _members(archive, source)

            def read(name: str) -> bytes | None:
                if name not in members:
                    return None
                with archive.open(name) as member:  # Bounded, in case its stated size is false.
                    return member.read(members[name].file_size)

            pack = checked_pack(source, read)
    except (*ZIP_FAULTS, OSError) as error:
        raise PackError(f"{source} is cut short or damaged, or is not a model pack.") from error
    if extra := sorted(members.keys() - pack.contents.keys()):
        raise PackError(f"{source} holds {extra[0]}, which its manifest does not list.")
    return pack


def zipped(pack: Pack) -> bytes:
    """The same pack always gives the same bytes. Weights gain little from compression."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in pack.contents.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def require_room(path: Path) -> None:
    """A pack file takes the place of nothing but another."""
    if path.exists() and path.suffix != SUFFIX:
        raise PackError(f"{path} exists, and is not a {SUFFIX} file. Choose another name.")


def save_pack(pack: Pack, path: Path) -> None:
    require_room(path)
    with replacing(path) as file:
        file.write(zipped(pack))


def _members(archive: zipfile.ZipFile, source: Path) -> dict[str, zipfile.ZipInfo]:
    members = archive.infolist()
    if all(member.header_offset for member in members):
        raise zipfile.BadZipFile  # Its end is lost, and this is the index of an .npz inside it.
    if len(members) > MOST_FILES:
        raise PackError(f"{source} holds over {MOST_FILES} files: too many for a model pack.")
    _require_small(source, sum(member.file_size for member in members))
    for member in members:
        if not FILE_NAME.fullmatch(member.filename):
            raise PackError(
                f"{source} holds the path {member.filename[:80]!r}, and a pack has no folders."
            )
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise PackError(f"{source} is compressed with something other than deflate.")
    return {member.filename: member for member in members}


def _content(path: Path) -> bytes | None:
    if not path.is_file():
        return None
    _require_small(path, path.stat().st_size)
    return path.read_bytes()


def _require_small(source: Path, size: int) -> None:
    if size > LARGEST_BYTES:
        raise PackError(f"{source} is over {LARGEST_BYTES / 1e6:g} MB: too large for a model pack.")
