"""A TFLite model, ready to run."""

import os
import threading
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from handsay.landmarks import Floats

STANDARD_ERROR = 2
_first_model = threading.Lock()


class Network:
    """Runs a model with one input, on the calling thread. Give each thread its own."""

    def __init__(self, model: bytes) -> None:
        self._interpreter = Interpreter(model_content=model, num_threads=1)
        _prepare(self._interpreter)
        (entry,) = self._interpreter.get_input_details()
        self._input = entry["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self.input_shape: tuple[int, ...] = tuple(int(size) for size in entry["shape"][1:])

    def __call__(self, example: NDArray[Any]) -> list[Floats]:
        """The outputs for one example. Neither has a batch axis."""
        self._interpreter.set_tensor(self._input, example[np.newaxis])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


def _prepare(interpreter: Any) -> None:
    """LiteRT announces its CPU delegate once in a process, and has no switch to stop that."""
    if not _first_model.acquire(blocking=False):
        interpreter.allocate_tensors()
        return
    kept = os.dup(STANDARD_ERROR)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), STANDARD_ERROR)
        interpreter.allocate_tensors()
    finally:
        os.dup2(kept, STANDARD_ERROR)
        os.close(kept)
