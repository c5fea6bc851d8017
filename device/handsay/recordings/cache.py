"""A folder of results that were slow to make. Any of them can be lost without harm."""

import hashlib
import io
import logging
import os
import shutil
import time
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Self

import numpy as np

from handsay.recordings.npz import Arrays

log = logging.getLogger(__name__)

FORMAT = 1
SUFFIX = ".cached"
BLOCK_BYTES = 4096
"""What the smallest file takes on a disk."""
SPARE_BYTES, SPARE_SHARE = 500_000_000, 0.05
"""The lesser of these is left free, because messages are saved on the same disk."""
TRIMS_IN_A_FILLING = 50
"""More keep a running command closer to the limit, and each lists the whole folder."""


class Cache:
    """Any number of processes may share one. A key is any value whose `repr` is stable."""

    def __init__(self, data_dir: Path, limit_bytes: int) -> None:
        """With a limit of 0, the folder is left as it is."""
        self._folder = data_dir / "cache"
        self.limit_bytes = limit_bytes
        self._changed_at = self._last_change()
        self._warned = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.limit_bytes and self._last_change() != self._changed_at:
            self._trim()

    def get(self, key: object) -> Arrays | None:
        path = self._path(key)
        try:
            content = path.read_bytes()
        except OSError:
            return None
        packed = content[4:]
        if content[:4] != _checksum(path, packed):
            return None
        with suppress(OSError):
            os.utime(path)
        return dict(np.load(io.BytesIO(packed)))

    def put(self, key: object, arrays: dict[str, Any], compress: bool = False) -> None:
        path, packed = self._path(key), io.BytesIO()
        (np.savez_compressed if compress else np.savez)(packed, **arrays)
        size = packed.tell()
        if size > self.limit_bytes:
            return
        try:
            self._write(path, packed.getvalue())
        except OSError as error:
            self._warn(error.strerror)
        # The name is the dice, so that processes need no shared count of what they have written.
        if int(path.stem, 16) % self.limit_bytes < TRIMS_IN_A_FILLING * max(size, BLOCK_BYTES):
            self._trim()

    def _path(self, key: object) -> Path:
        name = hashlib.sha256(ascii((FORMAT, key)).encode()).hexdigest()[:32]
        return self._folder / (name + SUFFIX)

    def _write(self, path: Path, packed: bytes) -> None:
        """Not synced: the checksum exposes whatever a power cut leaves."""
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        disk = shutil.disk_usage(self._folder)
        if disk.free - len(packed) < min(SPARE_BYTES, SPARE_SHARE * disk.total):
            self._warn("the disk is nearly full")
            return
        file = NamedTemporaryFile(dir=self._folder, suffix=SUFFIX, delete=False)  # noqa: SIM115
        try:
            with file:
                file.write(_checksum(path, packed) + packed)
            with suppress(FileNotFoundError):  # Another process has trimmed it.
                Path(file.name).replace(path)
        finally:
            Path(file.name).unlink(missing_ok=True)

    def _trim(self) -> None:
        """Large, long unused entries go first, so a video's index outlives its landmarks."""
        entries, now = [], time.time()
        with suppress(OSError):
            for path in self._folder.glob(f"*{SUFFIX}"):
                with suppress(OSError):
                    status = path.stat()
                    size = status.st_size + -status.st_size % BLOCK_BYTES
                    entries.append((abs(now - status.st_mtime) * size, size, path))
        excess = sum(size for _, size, _ in entries) - self.limit_bytes
        for _, size, path in sorted(entries, reverse=True):
            if excess <= 0:
                return
            with suppress(OSError):
                path.unlink()
            excess -= size

    def _last_change(self) -> int | None:
        with suppress(OSError):
            return self._folder.stat().st_mtime_ns
        return None

    def _warn(self, reason: str | None) -> None:
        if not self._warned:
            log.warning("Cannot write to %s: %s. The next run is no quicker.", self._folder, reason)
        self._warned = True


def _checksum(path: Path, packed: bytes) -> bytes:
    """It covers the name too, so that one entry cannot pass for another."""
    return zlib.crc32(packed, zlib.crc32(path.name.encode())).to_bytes(4)
