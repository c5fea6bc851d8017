"""One file that holds a box's data: a zip of the database, the packs and the certificate."""

import json
import logging
import os
import shutil
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from handsay.access.certificate import FILE_NAME as CERTIFICATE
from handsay.errors import InputError
from handsay.files import open_input, replacing
from handsay.packs.forms import ZIP_FAULTS
from handsay.packs.installed import FOLDER as PACKS
from handsay.packs.installed import NUMBERED, installed_in
from handsay.store.database import FILE_NAME, Database
from handsay.store.failures import DamageError, RefusalError, StoreError, explained
from handsay.store.folder import (
    LOCK_NAME,
    new_place_aside,
    obstacle,
    sole_daemon,
    swap_database,
    undisturbed,
)
from handsay.store.salvage import counters_in, is_sound, raise_counters, salvaged

log = logging.getLogger(__name__)

FORMAT = 1
MANIFEST = "handsay-backup.json"
LARGEST_MANIFEST_BYTES = 1_000_000
LARGEST_BYTES = 4_000_000_000
"""Unpacked: more than the limits on signs and packs allow together."""
INCOMING = ".incoming"


@dataclass(frozen=True)
class Contents:
    messages: int
    signs: int
    devices: int
    packs: int

    def __str__(self) -> str:
        return (
            f"Messages: {self.messages:,}. Taught signs: {self.signs:,}. "
            f"Paired devices: {self.devices}. Installed packs: {self.packs}."
        )


def back_up(data_dir: Path, path: Path) -> Contents:
    """The database is copied at one moment, between two writes."""
    if not Database.exists_in(data_dir):
        raise InputError(f"There is no data in {data_dir}. Check --data-dir.")
    if path.is_file() and path.stat().st_size and not _is_backup(path):
        raise InputError(f"{path} exists, and is not a backup. Choose another name.")
    with closing(_snapshot(data_dir)) as snapshot, replacing(path) as file:
        os.fchmod(file.fileno(), 0o600)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_private(FILE_NAME), snapshot.serialize())
            packs = [one.path for one in installed_in(data_dir)]
            for other in data_dir / CERTIFICATE, *packs:
                with explained(other), suppress(FileNotFoundError):
                    content = other.read_bytes()
                    archive.writestr(_private(other.relative_to(data_dir).as_posix()), content)
            manifest = {"format": FORMAT, "files": archive.namelist()}
            archive.writestr(_private(MANIFEST), json.dumps(manifest))
        return _contents(snapshot, len(packs))


def restore(path: Path, data_dir: Path) -> tuple[Contents, Path | None]:
    """Also gives the folder that now holds what was there, if anything was."""
    with _opened(path) as (archive, names), ExitStack() as stack:
        try:
            stack.enter_context(sole_daemon(data_dir))
        except RefusalError as error:
            raise RefusalError(
                f"handsay is running on {data_dir}. Stop it first: on a box, with "
                "`sudo systemctl stop handsay`."
            ) from error
        incoming = data_dir / INCOMING
        shutil.rmtree(incoming, ignore_errors=True)
        stack.callback(shutil.rmtree, incoming, ignore_errors=True)
        if reason := obstacle(data_dir, sum(member.file_size for member in archive.infolist())):
            raise StoreError(reason)
        with explained(data_dir):
            _unpack(archive, names, incoming)
            contents = _prepare(incoming, path, data_dir)
            with undisturbed(data_dir):
                return contents, _move_in(incoming, data_dir)


def _snapshot(data_dir: Path) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:", isolation_level=None)
    try:
        with Database(data_dir) as database, database.reading() as connection:
            connection.execute("BEGIN")  # A busy file then fails in time, and is not waited on.
            connection.execute("SELECT * FROM sqlite_schema").fetchall()
            connection.backup(copy)
        with explained(data_dir / FILE_NAME):
            if is_sound(copy):
                return copy
    except StoreError as error:
        if isinstance(error, RefusalError) or not (
            isinstance(error, DamageError) or obstacle(data_dir)
        ):
            raise
    copy.close()
    log.warning("The database in %s is not sound. The backup has all that can be read.", data_dir)
    with explained(data_dir / FILE_NAME):
        return salvaged(data_dir / FILE_NAME)[0]


def _private(name: str) -> zipfile.ZipInfo:
    """With a fixed date, because a zip cannot hold the year of a clock that was never set."""
    member = zipfile.ZipInfo(name)
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o600 << 16
    return member


def _is_backup(path: Path) -> bool:
    with suppress(*ZIP_FAULTS, OSError), zipfile.ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
    return False


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, list[str]]]:
    """Once every file in it has been read and found whole."""
    with open_input(path) as file, ExitStack() as stack:
        try:
            archive = stack.enter_context(zipfile.ZipFile(file))
            with archive.open(MANIFEST) as member:
                manifest = json.loads(member.read(LARGEST_MANIFEST_BYTES))
            if manifest["format"] > FORMAT:
                raise InputError(f"{path} was made by a newer handsay. Upgrade to restore it.")
            if sum(member.file_size for member in archive.infolist()) > LARGEST_BYTES:
                raise InputError(f"{path} holds over {LARGEST_BYTES / 1e9:g} GB: too much.")
            names = manifest["files"]
            listed = sorted([*names, MANIFEST]) == sorted(set(archive.namelist()))
            expected = FILE_NAME in names and all(map(_belongs, names))
            if not (listed and expected) or archive.testzip():
                raise zipfile.BadZipFile
        except (*ZIP_FAULTS, OSError, KeyError, TypeError) as error:
            raise InputError(f"{path} is cut short or damaged, or is not a backup.") from error
        yield archive, names


def _belongs(name: str) -> bool:
    folder, _, file = name.partition("/")
    return name in (FILE_NAME, CERTIFICATE) or (folder == PACKS and bool(NUMBERED.fullmatch(file)))


def _unpack(archive: zipfile.ZipFile, names: list[str], incoming: Path) -> None:
    incoming.mkdir(0o700)
    for name in names:
        (incoming / name).parent.mkdir(exist_ok=True)
        with archive.open(name) as member, replacing(incoming / name) as file:
            os.fchmod(file.fileno(), 0o600)
            shutil.copyfileobj(member, file)


def _prepare(incoming: Path, path: Path, data_dir: Path) -> Contents:
    """Checks the database, brings it up to date, and lets its ids go on from the box's own."""
    counters = {}
    if Database.exists_in(data_dir):
        with suppress(RefusalError), closing(salvaged(data_dir / FILE_NAME)[0]) as present:
            counters = counters_in(present)
    try:
        if not (incoming / FILE_NAME).stat().st_size:  # It would pass for a new one.
            raise DamageError(path)
        with Database(incoming) as database:
            with database.reading() as connection:
                if not is_sound(connection):
                    raise DamageError(database.path)
                contents = _contents(connection, len(installed_in(incoming)))
            database.write(lambda connection: raise_counters(connection, counters)).result()
    except RefusalError as error:
        raise InputError(f"{path} was made by a newer handsay. Upgrade to restore it.") from error
    except DamageError as error:
        raise InputError(f"The database in {path} is damaged. Use another backup.") from error
    return contents


def _move_in(incoming: Path, data_dir: Path) -> Path | None:
    """If it is cut short, each file is either in place or set aside, and it can be run again."""
    replaced = [PACKS, *([CERTIFICATE] if (incoming / CERTIFICATE).exists() else [])]
    occupied = any((data_dir / name).exists() for name in (FILE_NAME, *replaced))
    aside = new_place_aside(data_dir, "before-restore") if occupied else None
    if os.geteuid() == 0:  # Under sudo, the files must still be the service's own.
        owner = data_dir.stat()
        made = [data_dir / LOCK_NAME, *([aside, aside.parent] if aside else [])]
        for path in *incoming.rglob("*"), *made:
            os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
    for name in replaced:
        if aside and (data_dir / name).exists():
            (data_dir / name).rename(aside / name)
        if (incoming / name).exists():
            (incoming / name).rename(data_dir / name)
    swap_database(data_dir, incoming / FILE_NAME, aside or incoming)
    return aside


def _contents(connection: sqlite3.Connection, packs: int) -> Contents:
    messages, signs, devices = connection.execute(
        "SELECT (SELECT count(*) FROM messages), (SELECT count(DISTINCT name) FROM examples), "
        "(SELECT count(*) FROM devices)"
    ).fetchone()
    return Contents(messages, signs, devices, packs)
