"""A stretch of landmarks, held as arrays."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from handsay.landmarks import Floats, Landmarks


@dataclass(frozen=True)
class Recording:
    """The fields of `Landmarks`, each with a leading axis of frames."""

    time: NDArray[np.float64]
    hands: Floats
    head: Floats
    face: Floats

    @classmethod
    def collect(cls, frames: Iterable[Landmarks]) -> Self:
        seen = list(frames)
        return cls(
            np.array([frame.time for frame in seen], np.float64),
            np.array([frame.hands for frame in seen], np.float32).reshape(-1, 2, 21, 3),
            np.array([frame.head for frame in seen], np.float32).reshape(-1, 3),
            np.array([frame.face for frame in seen], np.float32).reshape(-1, 6, 2),
        )

    def __len__(self) -> int:
        return len(self.time)

    def __iter__(self) -> Iterator[Landmarks]:
        return map(Landmarks, self.time.tolist(), self.hands, self.head, self.face)
