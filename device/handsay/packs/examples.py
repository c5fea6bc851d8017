"""Examples that a sign pack carries, of signs that are read the way taught ones are."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handsay.packs.pack import Pack
from handsay.reading.example import Example
from handsay.recordings.recording import Recording

EXAMPLES = "examples.npz"


def example_arrays(examples: Sequence[Example]) -> dict[str, NDArray[Any]]:
    return {"names": np.array([example.name for example in examples], str)} | {
        f"{field}{number}": array
        for number, example in enumerate(examples)
        for field, array in vars(example.recording).items()
    }


def examples_in(pack: Pack) -> list[Example]:
    if EXAMPLES not in pack.checksums:
        return []
    arrays = pack.arrays(EXAMPLES)
    return [
        Example(name, Recording(*(arrays[f"{field.name}{number}"] for field in fields(Recording))))
        for number, name in enumerate(arrays["names"].tolist())
    ]
