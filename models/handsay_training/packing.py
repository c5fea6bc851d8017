"""Writes a pack in the form that `handsay.packs` opens."""

import hashlib
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from handsay.packs import FORMAT, MANIFEST

CARD = "MODEL_CARD.md"


def write_pack(
    folder: Path,
    files: Mapping[str, bytes],
    *,
    version: str,
    licence: str,
    commercial_use: bool,
    features: int,
    parameters: Mapping[str, Any],
) -> None:
    """The model card is written afterwards, from measurements of the finished pack."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    manifest = {
        "format": FORMAT,
        "name": folder.name,
        "version": version,
        "licence": licence,
        "commercial_use": commercial_use,
        "features": features,
        "checksums": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        "parameters": parameters,
    }
    text = json.dumps(manifest, indent=2, ensure_ascii=False)
    (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")


def npz_bytes(**arrays: Any) -> bytes:
    """The content of a file that `Pack.arrays` reads."""
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()
