"""Taught examples' embeddings, kept in the data folder so that a reader opens quickly."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from handsay.errors import HandsayError
from handsay.files import replacing
from handsay.reading.example import Example
from handsay.reading.signs.recogniser import Memory, digest

FILE = "embeddings-1.npz"
"""The number is its format. It is only a cache: it may be deleted, and needs no backup."""
WORTH_KEEPING = 30
"""Fewer examples than this are embedded in a moment."""

log = logging.getLogger(__name__)


@contextmanager
def remembered(folder: Path | None, examples: Sequence[Example]) -> Iterator[Memory]:
    """The `memory` with which to open a reader. `examples` are all of those in the folder, and
    any other is forgotten. A file that cannot be read or written costs only time."""
    if folder is None:
        yield {}
        return
    before = _read(folder / FILE)
    memory = dict(before)
    yield memory
    wanted = {digest(example.recording) for example in examples}
    newest = {key[1]: key for key in memory if key[1] in wanted}
    kept = {key: memory[key] for key in newest.values()}
    if kept.keys() != before.keys() and (before or len(kept) >= WORTH_KEEPING):
        try:
            _write(folder / FILE, kept)
        except HandsayError as error:
            log.info("%s", error)


def _read(path: Path) -> Memory:
    with suppress(OSError, EOFError, ValueError, KeyError, BadZipFile), path.open("rb") as file:
        saved = np.load(file)
        keys = zip(saved["encoders"].tolist(), map(bytes, saved["digests"]), strict=True)
        values = zip(saved["embeddings"], saved["seconds"].tolist(), strict=True)
        return dict(zip(keys, values, strict=True))
    return {}


def _write(path: Path, memory: Memory) -> None:
    with replacing(path) as file:
        np.savez(
            file,
            encoders=[encoder for encoder, _ in memory],
            digests=[np.frombuffer(example, np.uint8) for _, example in memory],
            embeddings=[embedding for embedding, _ in memory.values()],
            seconds=[seconds for _, seconds in memory.values()],
        )
