"""`handsay-train own`"""

import logging
import os
import time
import unicodedata
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from handsay.errors import InputError
from handsay.files import open_input
from handsay.packs import CARD, Shelf
from handsay.packs.forms import SUFFIX, require_room, save_pack
from handsay.packs.pack import LONGEST_LINE, PACK_NAME, is_line
from handsay.packs.trial import run_once
from handsay.settings import default_data_dir, load_settings
from handsay_training.own.alphabet import OwnAlphabet
from handsay_training.own.card import model_card
from handsay_training.own.folder import list_files, read_clips
from handsay_training.own.holdout import Trainer, hold_out
from handsay_training.own.signs import OwnSigns

LARGEST_TEXT_BYTES = 20_000_000


def train_own(arguments: Namespace) -> None:
    """Whatever can be refused is refused before the slow part, which is tracking the videos."""
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    language = arguments.language or load_settings(arguments.config).reading.language
    if not PACK_NAME.fullmatch(name := f"{arguments.kind}-{language}"):
        raise InputError("Write the language in lower-case letters, as in bfi for BSL.")
    out = arguments.out or Path(name + SUFFIX)
    if out.is_dir() or not os.access(out.parent, os.W_OK | os.X_OK):
        raise InputError(f"Cannot write {out}. Name a file in a folder of yours with --out.")
    require_room(out)
    packs = Shelf(arguments.data_dir or default_data_dir())
    for problem in packs.problems():
        logging.warning("%s", problem)
    trainer = _trainer(arguments, language, packs)
    files = list_files(arguments.folder)
    shown = trainer.shown_as(files)

    clips = read_clips(files, packs)
    pack = trainer.train(clips)
    card = model_card(pack, trainer.base, clips, shown, hold_out(trainer, clips, language, packs))
    print(card)
    run_once(pack)
    save_pack(replace(pack, contents={**pack.contents, CARD: card.encode()}), out)
    print(f"Wrote {out}. Install it with `handsay models install`, for the language {language}.")


def _trainer(arguments: Namespace, language: str, packs: Shelf) -> Trainer:
    version = arguments.version or time.strftime("own-%Y-%m-%d-%H%M")
    if not is_line(version):
        raise InputError(f"A version is one line of up to {LONGEST_LINE} characters.")
    if arguments.kind == "alphabet":
        return OwnAlphabet(language, version, _text(arguments.words) if arguments.words else None)
    if arguments.words:
        raise InputError("--words is for an alphabet, and not for signs.")
    return OwnSigns(language, packs, version)


def _text(path: Path) -> str:
    with open_input(path) as file:
        content = file.read(LARGEST_TEXT_BYTES + 1)
    if len(content) > LARGEST_TEXT_BYTES:
        raise InputError(f"{path} is over {LARGEST_TEXT_BYTES / 1e6:g} MB. Give a part of it.")
    try:
        return unicodedata.normalize("NFC", content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
