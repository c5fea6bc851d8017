"""Makes a pack in the form that `handsay.packs` opens."""

import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from handsay.packs.pack import CARD, FORMAT, MANIFEST, Pack, checked_pack, checksum

__all__ = ["CARD", "make_pack", "npz_bytes", "write_pack"]


def make_pack(
    name: str,
    files: Mapping[str, bytes],
    *,
    version: str,
    licence: str,
    commercial_use: bool,
    features: int,
    parameters: Mapping[str, Any],
) -> Pack:
    """The model card is added afterwards, from measurements of the finished pack."""
    manifest = {
        "format": FORMAT,
        "name": name,
        "version": version,
        "licence": licence,
        "commercial_use": commercial_use,
        "features": features,
        "checksums": {file: checksum(content) for file, content in files.items()},
        "parameters": parameters,
    }
    text = json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"
    return checked_pack(Path(name), {**files, MANIFEST: text.encode()}.get)


def write_pack(folder: Path, files: Mapping[str, bytes], **manifest: Any) -> None:
    """As a folder, which is how packs are shipped. `manifest` is as `make_pack` takes it."""
    pack = make_pack(folder.name, files, **manifest)
    folder.mkdir(parents=True, exist_ok=True)
    for name in (*files, MANIFEST):
        (folder / name).write_bytes(pack.contents[name])


def npz_bytes(**arrays: Any) -> bytes:
    """The content of a file that `Pack.arrays` reads."""
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()
