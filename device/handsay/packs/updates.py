"""Installs packs in a data folder, and takes them back."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from handsay.errors import HandsayError, PackError
from handsay.files import opened_folder, sync_folder
from handsay.packs.forms import load_pack, save_pack
from handsay.packs.installed import FOLDER, Installed, installed_in
from handsay.packs.pack import Pack
from handsay.packs.shelf import Shelf
from handsay.packs.trial import run_once

KEPT = 5
"""Installed versions of each pack. The shipped one is always there behind them."""


def install(pack: Pack, data_dir: Path) -> bool:
    """False if this very pack is in use already. Nothing is written until it has run."""
    run_once(pack)
    with _changing(data_dir) as folder:
        newest = next(Shelf(data_dir).versions(pack.name), None)
        if isinstance(newest, Pack) and newest.contents == pack.contents:
            return False
        before = installed_in(data_dir)
        added = Installed(before[0].number + 1 if before else 1, pack.name, folder)
        save_pack(pack, added.path)
        sync_folder(folder)  # The new one must be there before any old one goes.
        older = [one.path for one in before if one.name == pack.name]
        kept = list(filter(_is_whole, older))[: KEPT - 1]
        for path in set(older) - set(kept):
            path.unlink()
    return True


def roll_back(name: str | None, data_dir: Path) -> str:
    """Removes the newest installed version of `name`, or of any pack. Returns the name."""
    if installed_in(data_dir):
        with _changing(data_dir) as folder:
            for one in installed_in(data_dir):
                if name in (None, one.name):
                    one.path.unlink()
                    sync_folder(folder)
                    return one.name
    which = f"No update of {name} is" if name else "No pack is"
    raise PackError(f"{which} installed in {data_dir}, so there is nothing to roll back.")


@contextmanager
def _changing(data_dir: Path) -> Iterator[Path]:
    """The folder of packs, locked against other writers. The lock dies with its process."""
    folder = data_dir / FOLDER
    try:
        data_dir.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        sync_folder(data_dir)
        with opened_folder(folder) as descriptor:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            for abandoned in folder.glob(".*.partial"):
                abandoned.unlink()
            yield folder
    except OSError as error:
        raise HandsayError(f"Cannot change the packs in {folder}: {error.strerror}.") from error


def _is_whole(path: Path) -> bool:
    try:
        load_pack(path)
    except PackError:
        return False
    return True
