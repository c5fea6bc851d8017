"""A folder of examples: `LABEL/FILE`, or `LABEL/PERSON/FILE` where it is known who signed."""

import logging
from collections.abc import Iterator
from pathlib import Path

from handsay.errors import InputError
from handsay.packs import Shelf
from handsay.packs.pack import checksum
from handsay.reading.signs.recogniser import example_strip
from handsay.reading.signs.vocabulary import plain
from handsay.recordings.inputs import landmarks_in
from handsay.teaching.limits import collect_take, sign_name
from handsay_training.corpus import Clip

MOST_LABELS = 2000
MOST_FILES = 10_000
CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")
LAYOUT = "Give a folder that has a sub-folder of videos or photos for each label."

log = logging.getLogger(__name__)

Files = dict[str, list[tuple[str, Path]]]
"""For each label, who signed (or nothing) and the file."""


def list_files(top: Path) -> Files:
    files: Files = {}
    names: dict[str, str] = {}
    count = 0
    for folder in _inside(top):
        if not folder.is_dir():
            log.warning("%s is in no label's folder, and is left out.", folder)
            continue
        name = sign_name(folder.name.replace("_", " "))
        found = files.setdefault(names.setdefault(plain(name), name), [])
        for entry in _inside(folder):
            person = plain(entry.name) if entry.is_dir() else ""
            paths = list(_inside(entry)) if entry.is_dir() else [entry]
            found += [(person, path) for path in paths]
            count += len(paths)
            if count > MOST_FILES or len(files) > MOST_LABELS:
                raise InputError(f"{top} has over {MOST_LABELS:,} labels or {MOST_FILES:,} files.")
        if not found:
            raise InputError(f"{folder} is empty. Put examples in it, or remove it.")
    if not files:
        raise InputError(f"{top} has no sub-folders. {LAYOUT}")
    return files


def read_clips(files: Files, packs: Shelf) -> list[Clip]:
    """A clip's `source` is its file. One that cannot be used is reported and left out."""
    clips: dict[str, Clip] = {}
    for number, (label, found) in enumerate(files.items(), 1):
        log.info("Reading %s, %d of %d", label, number, len(files))
        before = len(clips)
        for person, path in found:
            try:
                take = collect_take(landmarks_in(path, lambda done, total: None, packs), str(path))
                if not len(example_strip(take)):
                    raise InputError(f"No raised hand was found in {path}.")
                # Held out, a copy would be read by its twin.
                if twin := clips.get(key := checksum(take.hands.tobytes())):
                    raise InputError(f"{path} is the same as {twin.source}.")
                clips[key] = Clip(label, person, str(path), take)
            except InputError as error:
                log.warning("%s It is left out.", error)
        if len(clips) == before:
            raise InputError(f"No example of {label} can be used. Add one, or remove its folder.")
    return list(clips.values())


def _inside(folder: Path) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}. {LAYOUT}") from error
    return (path for path in paths if path.name[0] != "." and path.name.lower() not in CLUTTER)
