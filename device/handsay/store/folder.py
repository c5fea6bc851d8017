"""The data folder: its locks, its room, and the place where replaced files are kept."""

import fcntl
import itertools
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from handsay.files import opened_folder, sync_folder
from handsay.store.failures import FULL, READ_ONLY, RefusalError, StoreError, explained

FILE_NAME = "handsay.sqlite3"
LOCK_NAME = "daemon.lock"
SET_ASIDE = "set-aside"
LOCK_SECONDS = 10.0
"""How long to wait while another command writes."""
SPARE_BYTES = 100_000
"""What one message and its journal can need."""


@contextmanager
def sole_daemon(folder: Path) -> Iterator[None]:
    """Message ids are given out from memory, which only one process may do."""
    with explained(folder):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        lock = os.open(folder / LOCK_NAME, os.O_RDONLY | os.O_CREAT, 0o644)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise RefusalError(
                f"handsay is already running on {folder}. "
                "Stop it, or give this one another --data-dir."
            ) from error
        yield
    finally:
        os.close(lock)


def has_daemon(folder: Path) -> bool:
    with suppress(StoreError):
        try:
            if os.access(folder / LOCK_NAME, os.R_OK):
                with sole_daemon(folder):
                    pass
        except RefusalError:
            return True
    return False


@contextmanager
def in_use(folder: Path) -> Iterator[None]:
    """Held with each connection. A write to a file that had just been replaced would be lost."""
    with opened_folder(folder) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        yield


@contextmanager
def undisturbed(folder: Path) -> Iterator[None]:
    """No process has a connection open meanwhile."""
    with explained(folder), opened_folder(folder) as descriptor:
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if time.monotonic() > deadline:
                raise StoreError(f"Another command is using {folder}. Let it finish.")
            time.sleep(0.01)
        yield


def obstacle(folder: Path, needed_bytes: int = 0) -> str:
    """Why nothing could be saved there, if that can be told without writing."""
    with suppress(OSError):
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        disk = os.statvfs(nearest)
        if disk.f_flag & os.ST_RDONLY:
            return READ_ONLY
        for path in nearest, folder / FILE_NAME:
            if path.exists() and not os.access(path, os.W_OK):
                return f"{path} is read-only. Check its owner and permissions."
        free = (disk.f_bavail if os.geteuid() else disk.f_bfree) * disk.f_frsize
        if disk.f_blocks and free < needed_bytes + SPARE_BYTES:
            return FULL
    return ""


def new_place_aside(folder: Path, reason: str) -> Path:
    """Numbered, because the clock of a box cannot be trusted."""
    (folder / SET_ASIDE).mkdir(0o700, exist_ok=True)
    taken = {path.name.partition("-")[0] for path in (folder / SET_ASIDE).iterdir()}
    number = next(number for number in itertools.count(1) if str(number) not in taken)
    place = folder / SET_ASIDE / f"{number}-{reason}"
    place.mkdir(0o700)
    return place


def swap_database(folder: Path, new: Path, aside: Path) -> None:
    """While `undisturbed`. If the power fails, either the old file or the new is in place."""
    old, journal = folder / FILE_NAME, folder / f"{FILE_NAME}-journal"
    if old.exists():
        try:
            os.link(old, aside / old.name)
        except OSError:  # Some file systems have no links.
            shutil.copy2(old, aside)
    if journal.exists():
        journal.rename(aside / journal.name)
    for path in aside, aside.parent, folder:
        sync_folder(path)
    new.replace(old)
    sync_folder(folder)


def discard_damaged(folder: Path) -> None:
    """What could be read from them was saved, and no message can be erased from the rest."""
    for place in (folder / SET_ASIDE).glob("*-damaged"):
        shutil.rmtree(place, ignore_errors=True)
