"""Only one process at a time may give out message ids, or replace a folder's data."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from handsay.errors import ConflictError


@contextmanager
def sole_use(folder: Path, advice: str) -> Iterator[None]:
    """The lock is on the folder itself, so it can be taken on a full or read-only disk."""
    with ExitStack() as stack:
        with suppress(OSError):  # With no folder, there is nothing to share.
            folder.mkdir(0o700, parents=True, exist_ok=True)
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError as error:
                raise ConflictError(f"handsay is already running on {folder}. {advice}") from error
        yield


def in_use(folder: Path) -> bool:
    try:
        if os.access(folder, os.R_OK):
            with sole_use(folder, ""):
                pass
    except ConflictError:
        return True
    return False
