"""`handsay models`"""

import json
import sys
from argparse import Namespace
from pathlib import Path

from handsay.errors import HandsayError, InputError, PackError
from handsay.packs import Pack, Shelf
from handsay.packs.forms import load_pack, receive_pack, save_pack, zipped
from handsay.packs.updates import install, roll_back
from handsay.settings import ReadingSettings
from handsay.stages import open_reader
from handsay.store.examples import taught_in
from handsay_cli.options import data_dir_from, settings_from
from handsay_cli.terminal import complain, for_each_input

STANDARD_STREAM = "-"


def main(arguments: Namespace) -> int:
    reading, folder, status = settings_from(arguments).reading, data_dir_from(arguments), 0
    match arguments.action:
        case "list":
            return _list(Shelf(folder), arguments.json)
        case "export":
            return _export(Shelf(folder).open(arguments.name), arguments.file)
        case "install":
            status = for_each_input(arguments.files, lambda name: _install(name, folder))
        case "rollback":
            name = roll_back(arguments.name, folder)
            now = Shelf(folder).usable(name)
            print(f"Rolled back to {_title(now[0])}." if now else f"Removed {name}.")
    if not status:
        _check_settings(reading, folder)
    return status


def _list(packs: Shelf, as_json: bool) -> int:
    rows = [_row(versions, packs) for name in packs.names() if (versions := packs.usable(name))]
    if as_json:
        for row in rows:
            print(json.dumps(row, ensure_ascii=False))
    else:
        columns = ("name", "version", "origin", "previous", "licence")
        table = [[key.upper() for key in columns]]
        table += [[str(row[key] or "-") for key in columns] for row in rows]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for line in table:
            print("  ".join(map(str.ljust, line, widths)).rstrip())
    for problem in (problems := packs.problems()):
        complain(problem)
    return 1 if problems else 0


def _row(versions: list[Pack], packs: Shelf) -> dict[str, object]:
    pack, *older = versions
    return {
        "name": pack.name,
        "version": pack.version,
        "origin": "shipped" if packs.is_shipped(pack.folder) else "installed",
        "previous": older[0].version if older else None,
        "licence": pack.licence,
        "commercial_use": pack.commercial_use,
    }


def _install(name: str, folder: Path) -> None:
    try:
        pack = receive_pack(sys.stdin.buffer) if name == STANDARD_STREAM else load_pack(Path(name))
        changed = install(pack, folder)
    except PackError as error:
        raise InputError(f"{error} It was not installed.") from error
    if not changed:
        print(f"{_title(pack)} is in use already.")
        return
    print(f"Installed {_title(pack)}. To go back: handsay models rollback {pack.name}")
    print(f"Its terms: {pack.licence}")


def _export(pack: Pack, name: str) -> int:
    if name != STANDARD_STREAM:
        save_pack(pack, Path(name))
        print(f"Exported {_title(pack)} to {name}.")
    elif sys.stdout.isatty():
        raise InputError("A pack is not text. Send it to a file or a pipe.")
    else:
        sys.stdout.buffer.write(zipped(pack))
        sys.stdout.flush()
    return 0


def _check_settings(reading: ReadingSettings, folder: Path) -> None:
    """They may name a language or a sign that has just gone."""
    try:
        open_reader(**vars(reading), examples=taught_in(folder), packs=Shelf(folder))
    except HandsayError as error:
        complain(f"The settings do not work with the packs now in use. {error}")


def _title(pack: Pack) -> str:
    return f"{pack.name} {pack.version}"
