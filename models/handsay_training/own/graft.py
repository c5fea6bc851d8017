"""A new last layer for a quantised classifier, put on without converting it again."""

from typing import Any

import flatbuffers  # type: ignore[import-untyped]
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from handsay.landmarks import Floats

OPERATOR = schema.BuiltinOperator


def grafted(model: bytes, weights: Floats | None = None) -> bytes:
    """The model's input, last hidden layers and output, joined in that order as one output.

    With `weights`, which are (joined + 1, outputs) with the bias last, it is their product instead.
    """
    graph = Graph(model)
    subgraph = graph.subgraph
    hidden = [
        graph.add(OPERATOR.DEQUANTIZE, [layer.inputs[0]], graph.width(layer.inputs[0]))
        for layer in list(subgraph.operators)
        if isinstance(layer.builtinOptions, schema.FullyConnectedOptionsT)
        and layer.builtinOptions.fusedActivationFunction == schema.ActivationFunctionType.NONE
    ]
    parts = [*subgraph.inputs, *hidden, *subgraph.outputs]
    last = graph.add(OPERATOR.CONCATENATION, parts, sum(map(graph.width, parts)))
    joining = subgraph.operators[-1]
    joining.builtinOptionsType = schema.BuiltinOptions.ConcatenationOptions
    joining.builtinOptions = schema.ConcatenationOptionsT()
    joining.builtinOptions.axis = 1
    if weights is not None:
        inputs = [last, graph.constant(weights[:-1].T), graph.constant(weights[-1])]
        last = graph.add(OPERATOR.FULLY_CONNECTED, inputs, weights.shape[1])
    return graph.ending_in(last)


class Graph:
    """A TFLite model that float operators can be added to."""

    def __init__(self, model: bytes) -> None:
        self.model: Any = schema.ModelT.InitFromPackedBuf(model, 0)
        (self.subgraph,) = self.model.subgraphs
        for buffer in self.model.buffers:
            if buffer.size:  # Kept after the flatbuffer, at an offset that is about to change.
                buffer.data = np.frombuffer(model, np.uint8, buffer.size, buffer.offset)
                buffer.offset = buffer.size = 0

    def width(self, tensor: int) -> int:
        return int(self.subgraph.tensors[tensor].shape[-1])

    def add(self, kind: int, inputs: list[int], width: int) -> int:
        """An operator, whose output is one row of floats."""
        code, operator = schema.OperatorCodeT(), schema.OperatorT()
        code.builtinCode = code.deprecatedBuiltinCode = kind
        code.version = 2 if kind == OPERATOR.DEQUANTIZE else 1  # The first to take int8.
        self.model.operatorCodes.append(code)
        operator.opcodeIndex = len(self.model.operatorCodes) - 1
        operator.inputs, operator.outputs = inputs, [output := self._tensor((1, width))]
        self.subgraph.operators.append(operator)
        return output

    def constant(self, values: Floats) -> int:
        self.model.buffers.append(schema.BufferT())
        self.model.buffers[-1].data = np.frombuffer(values.astype("<f4").tobytes(), np.uint8)
        return self._tensor(values.shape, len(self.model.buffers) - 1)

    def ending_in(self, output: int) -> bytes:
        self.subgraph.outputs, self.model.signatureDefs = [output], None
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())

    def _tensor(self, shape: tuple[int, ...], buffer: int = 0) -> int:
        tensor = schema.TensorT()
        tensor.name = f"own{len(self.subgraph.tensors)}"
        tensor.shape, tensor.type, tensor.buffer = list(shape), schema.TensorType.FLOAT32, buffer
        self.subgraph.tensors.append(tensor)
        return len(self.subgraph.tensors) - 1
