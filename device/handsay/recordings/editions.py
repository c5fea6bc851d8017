"""Names for all that a cached result depends on, so that a stale one is never used."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import handsay
from handsay.packs import Pack, Shelf
from handsay.packs.pack import MANIFEST
from handsay.reading.example import Example

SOURCE = Path(handsay.__file__).parent


def of_code(*parts: str) -> str:
    """`parts` are sub-packages or modules. A version number could be forgotten; this cannot."""
    paths = [path for part in parts for path in (SOURCE / part).rglob("*.py")]
    paths += [path for part in parts for path in SOURCE.glob(f"{part}.py")]
    return _digest(path.read_bytes() for path in sorted(paths))


def of_packs(packs: Shelf, *names: str) -> str:
    """The weights and thresholds of every whole version, since the code chooses among them."""
    versions = (version for name in names for version in packs.versions(name))
    return _digest(pack.contents[MANIFEST] for pack in versions if isinstance(pack, Pack))


def of_examples(examples: Iterable[Example]) -> str:
    return _digest(
        part
        for example in examples
        for part in (example.name.encode(), *map(bytes, vars(example.recording).values()))
    )


def _digest(parts: Iterable[bytes]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(len(part).to_bytes(8))
        whole.update(part)
    return whole.hexdigest()
