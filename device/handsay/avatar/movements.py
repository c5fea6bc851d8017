"""The guide pack: how each sign is made, as an average over several signers."""

from collections.abc import Iterator, Mapping

import numpy as np

from handsay.packs import Pack, Shelf
from handsay.reading.signs.strip import RATE, Strip

FEATURES = 1
MOVEMENTS = "movements.npz"
ROW_SECONDS = 2 / RATE
UNITS_PER_FACE = 128


class Movements(Mapping[str, Strip]):
    """A right-handed signer's strokes by gloss, with a row every `ROW_SECONDS`.

    The file holds each hand's points as whole-number changes from row to row, which compress well.
    """

    def __init__(self, pack: Pack) -> None:
        arrays = pack.arrays(MOVEMENTS)
        self._changes = np.split(arrays["changes"], arrays["starts"][1:])
        self._two_handed = arrays["two_handed"]
        self._numbers = dict(zip(arrays["glosses"].tolist(), arrays["owners"], strict=True))

    def __getitem__(self, gloss: str) -> Strip:
        number = self._numbers[gloss]
        stroke: Strip = self._changes[number].cumsum(axis=0, dtype=np.float32) / UNITS_PER_FACE
        if not self._two_handed[number]:
            stroke[:, 1] = np.nan
        return stroke

    def __contains__(self, gloss: object) -> bool:
        return gloss in self._numbers

    def __iter__(self) -> Iterator[str]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)


def open_movements(packs: Shelf, language: str) -> Mapping[str, Strip]:
    """There are none if the language has no guide pack."""
    name = f"guide-{language}"
    return Movements(packs.open(name, FEATURES)) if packs.has(name) else {}


def at_full_rate(stroke: Strip) -> Strip:
    """With the rows that the pack leaves out, as the recogniser takes it."""
    doubled = np.repeat(stroke, 2, axis=0)
    return (doubled[:-1] + doubled[1:]) / 2
