"""What a file is, by its content, without reading it again while it stays the same."""

import hashlib
import os
import time
from collections.abc import Callable
from io import BufferedReader
from pathlib import Path
from typing import cast

from handsay.errors import InputError
from handsay.files import open_input
from handsay.recordings.cache import Cache

TICK_SECONDS, COARSE_TICK_SECONDS = 0.05, 2.0
"""A second write this soon after the first may leave a file's times as they were."""


def stamp_of(path: Path) -> tuple[str | int, ...] | None:
    """Any write changes it, even one that puts the size and the modification time back."""
    try:
        s = path.stat()
    except OSError:
        return None
    return os.path.realpath(path), s.st_dev, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns


def content_of(path: Path, cache: Cache, before_reading: Callable[[], None]) -> str:
    """The SHA-256 of the whole file. A copy is read once, and is then known as the original."""
    key = "content", stamp_of(path)
    with open_input(path) as file:
        if known := cache.get(key):
            return str(known["digest"])
        before_reading()
        changed = os.fstat(file.fileno()).st_ctime
        tick = COARSE_TICK_SECONDS if changed.is_integer() else TICK_SECONDS
        if 0 <= (age := time.time() - changed) < tick:
            time.sleep(tick - age)
        try:
            digest = hashlib.file_digest(cast(BufferedReader, file), "sha256").hexdigest()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    cache.put(key, {"digest": digest})
    return digest
