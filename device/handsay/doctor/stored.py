"""What is in the data folder: the database and the packs."""

from contextlib import suppress
from pathlib import Path

from handsay.doctor.finding import Finding, failed, ok, skipped
from handsay.errors import HandsayError
from handsay.packs import Shelf
from handsay.settings import ReadingSettings
from handsay.stages import open_reader, open_tracker
from handsay.store.database import Database
from handsay.store.examples import taught_in
from handsay.store.salvage import is_sound

DATABASE_FIX = (
    "If it is damaged, restart handsay, which sets it aside and keeps what can be read. "
    "`handsay restore` brings back a backup."
)
PACKS_FIX = "See `handsay models list` and [reading]. scripts/install mends a shipped pack."


def check_database(data_dir: Path) -> Finding:
    try:
        if not Database.exists_in(data_dir):
            return skipped("database", "There is none yet.")
        with Database(data_dir) as database, database.reading() as connection:
            if not is_sound(connection):
                return failed("database", f"{database.path} is damaged.", DATABASE_FIX)
    except HandsayError as error:
        return failed("database", error, DATABASE_FIX)
    return ok("database", "Sound.")


def check_packs(packs: Shelf, reading: ReadingSettings, data_dir: Path) -> Finding:
    if problems := packs.problems():
        return failed("packs", " ".join(problems), PACKS_FIX)
    examples = []
    with suppress(HandsayError):  # The database's check has said why.
        examples = taught_in(data_dir)
    try:
        open_tracker(packs)
        open_reader(**vars(reading), examples=examples, packs=packs)
    except HandsayError as error:
        return failed("packs", error, PACKS_FIX)
    return ok("packs", f"Whole: {', '.join(packs.names())}.")
