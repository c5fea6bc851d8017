"""Model packs: weights, the thresholds calibrated for them, and their terms."""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import handsay_models
from handsay.errors import PackError

SHIPPED = Path(handsay_models.__file__).parent
MANIFEST = "manifest.json"
FORMAT = 1


@dataclass(frozen=True)
class Pack:
    """A folder of files, and the manifest that describes it."""

    folder: Path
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

    def read(self, name: str) -> bytes:
        """One file's content, checked against the manifest."""
        path = self.folder / name
        try:
            content = path.read_bytes()
        except OSError as error:
            raise PackError(f"Cannot read {path}: {error.strerror}. Reinstall it.") from error
        if hashlib.sha256(content).hexdigest() != self.checksums.get(name):
            raise PackError(f"{path} is damaged: its checksum is wrong. Reinstall it.")
        return content

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        """The arrays in one .npz file."""
        return dict(np.load(io.BytesIO(self.read(name))))


def has_pack(name: str, root: Path = SHIPPED) -> bool:
    return (root / name / MANIFEST).exists()


def open_pack(name: str, features: int, root: Path = SHIPPED) -> Pack:
    """The pack called `name`, if it was made for this version of the feature code."""
    if not has_pack(name, root):
        there = ", ".join(sorted(path.parent.name for path in root.glob(f"*/{MANIFEST}")))
        raise PackError(f"There is no model pack called {name} in {root}, only: {there or 'none'}.")
    folder = root / name
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if (manifest.pop("format"), manifest["features"]) != (FORMAT, features):
            raise PackError(f"The pack {name} was made for another release of handsay.")
        return Pack(folder, **manifest)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise PackError(f"{folder / MANIFEST} is damaged. Reinstall it.") from error
