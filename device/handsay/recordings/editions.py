"""Names for all that a cached result depends on, so that a stale one is never used."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import handsay
from handsay.errors import PackError
from handsay.packs import Shelf
from handsay.reading.example import Example

SOURCE = Path(handsay.__file__).parent


def of_code(*parts: str) -> str:
    """`parts` are sub-packages or modules. A version number could be forgotten; this cannot."""
    paths = [path for part in parts for path in (SOURCE / part).rglob("*.py")]
    paths += [path for part in parts for path in SOURCE.glob(f"{part}.py")]
    return _digest(path.read_bytes() for path in sorted(paths))


def of_packs(packs: Shelf, *names: str, features: int | None = None) -> str:
    """Weights and thresholds alike. A pack that is absent or damaged adds nothing."""
    described = []
    for name in dict.fromkeys(names):
        with suppress(PackError):
            pack = packs.open(name, features)
            described.append(ascii((name, pack.checksums, pack.parameters)).encode())
    return _digest(described)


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
