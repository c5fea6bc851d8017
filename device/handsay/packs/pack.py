"""A pack, and the checks that make it whole."""

import hashlib
import io
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handsay.errors import PackError

FORMAT = 1
MANIFEST = "manifest.json"
CARD = "MODEL_CARD.md"
PACK_NAME = re.compile(r"[a-z][a-z0-9-]{0,48}")
FILE_NAME = re.compile(r"\w[\w.-]{0,80}", re.ASCII)
"""No folders, so no name can lead out of a pack."""
LARGEST_TEXT_BYTES = 1_000_000
"""Of a manifest or a card."""
LONGEST_LINE = 200
"""Of a version or a licence, which are printed."""
FIELDS = {
    "name": str,
    "version": str,
    "licence": str,
    "commercial_use": bool,
    "features": int,
    "checksums": dict,
    "parameters": dict,
}


@dataclass(frozen=True)
class Pack:
    """Read whole and checked once, so that nothing that happens on the disk can reach it."""

    folder: Path
    """Where it was read from: a folder, or a pack file."""
    name: str
    version: str
    licence: str
    commercial_use: bool
    features: int
    """The version of the feature code that the weights were trained on."""
    checksums: Mapping[str, str]
    """SHA-256 by file name."""
    parameters: Mapping[str, Any]
    """Labels and thresholds. Their meaning is up to the stage that uses the pack."""
    contents: Mapping[str, bytes] = field(repr=False)
    """Every file, with the manifest and the card, if it has one."""

    def read(self, name: str) -> bytes:
        if name not in self.checksums:
            raise PackError(f"The pack {self.name} has no {name}.")
        return self.contents[name]

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        """The arrays in one .npz file."""
        return dict(np.load(io.BytesIO(self.read(name))))

    def require_features(self, features: int) -> None:
        if self.features != features:
            raise PackError(
                f"The pack {self.name} {self.version} was made for another release of handsay "
                f"(features {self.features}, not {features})."
            )


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def checked_pack(source: Path, read: Callable[[str], bytes | None]) -> Pack:
    """`read` gives a file's content, or None if there is no such file."""
    text = read(MANIFEST)
    if text is None:
        raise PackError(f"{source} is not a model pack: it has no {MANIFEST}.")
    manifest, contents = _manifest(source, text), {MANIFEST: text}
    for name, expected in manifest["checksums"].items():
        if (content := read(name)) is None:
            raise PackError(f"{source} is damaged: {name} is missing.")
        if checksum(content) != expected:
            raise PackError(f"{source} is damaged: the checksum of {name} is wrong.")
        contents[name] = content
    if (card := read(CARD)) is not None:
        contents[CARD] = card
    return Pack(source, **manifest, contents=contents)


def _manifest(source: Path, text: bytes) -> dict[str, Any]:
    damaged = f"{source} is damaged: its {MANIFEST}"
    try:
        manifest = json.loads(text) if len(text) <= LARGEST_TEXT_BYTES else None
    except (ValueError, RecursionError):
        manifest = None
    if not isinstance(manifest, dict) or type(manifest.get("format")) is not int:
        raise PackError(f"{damaged} cannot be understood.")
    if manifest["format"] != FORMAT:
        raise PackError(
            f"{source} was made for another release of handsay "
            f"(format {manifest['format']}, not {FORMAT})."
        )
    for key, kind in FIELDS.items():
        value = manifest.get(key)
        if type(value) is not kind or (isinstance(value, str) and not is_line(value)):
            raise PackError(f"{damaged} has no valid {key}.")
    if not PACK_NAME.fullmatch(manifest["name"]):
        raise PackError(f"{damaged} has no valid name.")
    for name in manifest["checksums"]:
        if not FILE_NAME.fullmatch(name):
            raise PackError(f"{damaged} lists {name[:80]!r}, which is not a file in the pack.")
    return {key: manifest[key] for key in FIELDS}


def is_line(text: str) -> bool:
    return 0 < len(text) <= LONGEST_LINE and text.isprintable()
