"""A TFLite model, ready to run."""

from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from handsay.landmarks import Floats


class Network:
    """Runs a model with one input, on the calling thread. Give each thread its own."""

    def __init__(self, model: bytes) -> None:
        self._interpreter = Interpreter(model_content=model, num_threads=1)
        self._interpreter.allocate_tensors()
        (entry,) = self._interpreter.get_input_details()
        self._input = entry["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self.input_shape: tuple[int, ...] = tuple(int(size) for size in entry["shape"][1:])

    def __call__(self, example: NDArray[Any]) -> list[Floats]:
        """The outputs for one example. Neither has a batch axis."""
        self._interpreter.set_tensor(self._input, example[np.newaxis])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]
