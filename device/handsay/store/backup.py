"""A box's data as one zip file: the database, the certificate and the installed packs."""

import itertools
import json
import os
import shutil
import tempfile
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from handsay.access import certificate
from handsay.errors import InputError
from handsay.files import open_input, replacing, sync_folder
from handsay.packs.installed import FOLDER, NUMBERED, installed_in
from handsay.store import database
from handsay.store.database import Database, connected, require_sound, version_of
from handsay.store.lock import sole_use

FORMAT = 1
MANIFEST = "handsay-backup.json"
KEPT = (FOLDER, certificate.FILE_NAME, database.FILE_NAME)
"""In the order in which they are restored."""
MOST_FILES = 1000
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError)


def back_up(folder: Path, target: Path) -> None:
    """The database is as it was at one moment, even while the daemon writes."""
    if not Database.exists_in(folder):
        raise InputError(f"There is no data in {folder} to back up. Check --data-dir.")
    if target.is_file() and target.stat().st_size and not _is_backup(target):
        raise InputError(f"{target} is not a backup, so it was not replaced. Choose another name.")
    with (
        replacing(target) as file,
        tempfile.TemporaryDirectory(prefix=".handsay-", dir=target.parent) as scratch,
        zipfile.ZipFile(
            file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive,
    ):
        with suppress(PermissionError):  # A memory stick may have no permissions.
            os.fchmod(file.fileno(), 0o600)
        copy = Path(scratch, database.FILE_NAME)
        with connected(folder / database.FILE_NAME) as live, connected(copy, "mode=rwc") as still:
            live.backup(still)
            require_sound(still, folder / database.FILE_NAME)
        archive.writestr(zipfile.ZipInfo(MANIFEST), json.dumps({"format": FORMAT}))
        archive.write(copy, database.FILE_NAME)
        for path in (folder / certificate.FILE_NAME, *(one.path for one in installed_in(folder))):
            with suppress(FileNotFoundError):
                archive.write(path, path.relative_to(folder))


def restore(source: Path, folder: Path) -> Path | None:
    """Nothing changes until the backup is checked. Gives the folder that holds what it replaced."""
    with (
        open_input(source) as file,
        sole_use(folder, "Stop it first; on a box, `sudo systemctl stop handsay`."),
        tempfile.TemporaryDirectory(prefix=".restore-", dir=folder) as scratch,
    ):
        new = Path(scratch)
        try:
            with zipfile.ZipFile(file) as archive:
                _unpack(archive, source, new)
        except (*UNREADABLE, RuntimeError, database.DamagedError) as error:
            raise InputError(f"{source} is not a backup, or is damaged or cut short.") from error
        aside = _set_aside(folder)
        for name in KEPT:
            if (new / name).exists():
                (new / name).replace(folder / name)
        sync_folder(folder)
        return aside


def _is_backup(path: Path) -> bool:
    with suppress(*UNREADABLE), zipfile.ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
    return False


def _unpack(archive: zipfile.ZipFile, source: Path, new: Path) -> None:
    members = [member for member in archive.infolist() if member.filename != MANIFEST]
    with archive.open(MANIFEST) as manifest:
        if json.loads(manifest.read(1000))["format"] > FORMAT:
            raise InputError(f"{source} was written by a newer handsay. Upgrade to use it.")
    if len(members) > MOST_FILES or not all(_belongs(member.filename) for member in members):
        raise InputError(f"{source} holds files that no backup has.")
    if (size := sum(member.file_size for member in members)) > shutil.disk_usage(new).free:
        raise InputError(f"{source} needs {size / 1e6:,.0f} MB, which {new.parent} does not have.")
    archive.getinfo(database.FILE_NAME)
    (new / FOLDER).mkdir()
    for member in members:
        with archive.open(member) as packed, replacing(new / member.filename) as unpacked:
            os.fchmod(unpacked.fileno(), 0o600)
            shutil.copyfileobj(packed, unpacked)
    with connected(new / database.FILE_NAME) as connection:
        version_of(connection, source)
        require_sound(connection, source)


def _belongs(name: str) -> bool:
    place, _, pack = name.partition("/")
    return bool(NUMBERED.fullmatch(pack)) if place == FOLDER else name in KEPT


def _set_aside(folder: Path) -> Path | None:
    """The database stays in place too, so that a crash never leaves the box with none."""
    present = [folder / name for name in (*KEPT, f"{database.FILE_NAME}-journal")]
    if not (present := list(filter(Path.exists, present))):
        return None
    with suppress(database.StoreError), connected(folder / database.FILE_NAME) as connection:
        connection.execute("PRAGMA user_version")  # Plays back the journal of a write cut short.
    names = (folder / f"before-restore-{number}" for number in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    aside.mkdir(0o700)
    for path in filter(Path.exists, present):
        if path.name == database.FILE_NAME:
            (aside / path.name).hardlink_to(path)
        else:
            path.rename(aside / path.name)
    sync_folder(aside)
    return aside
