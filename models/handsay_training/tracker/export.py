"""Writes TFLite models that take a picture's levels less 128, as signed bytes."""

from collections.abc import Sequence
from typing import Any

import flatbuffers  # type: ignore[import-untyped]
import numpy as np
import torch
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import NDArray

from handsay_training.tracker.graph import DEPTHWISE, Graph, Layer
from handsay_training.tracker.rounding import Grid, Rounding


class _Writer:
    """Adds tensors and operators to a model."""

    def __init__(self, model: Any) -> None:
        self.model = model
        (self.subgraph,) = model.subgraphs

    def tensor(
        self, shape: Sequence[int], dtype: str, scales: Any = None, zero: int = 0, axis: int = 0
    ) -> int:
        tensor = schema.TensorT()
        tensor.shape, tensor.type = list(shape), getattr(schema.TensorType, dtype.upper())
        tensor.name = f"t{len(self.subgraph.tensors)}"
        if scales is not None:
            tensor.quantization = schema.QuantizationParametersT()
            tensor.quantization.scale = np.atleast_1d(scales).astype(np.float32)
            tensor.quantization.zeroPoint = np.full(np.size(scales), zero, np.int64)
            tensor.quantization.quantizedDimension = axis
        self.subgraph.tensors.append(tensor)
        return len(self.subgraph.tensors) - 1

    def activation(self, shape: Sequence[int], grid: Grid | None) -> int:
        if grid is None:
            return self.tensor(shape, "float32")
        return self.tensor(shape, "int8", grid.scale, grid.zero)

    def constant(self, values: NDArray[Any], scales: Any = None, axis: int = 0) -> int:
        number = self.tensor(values.shape, values.dtype.name, scales, axis=axis)
        self.subgraph.tensors[number].buffer = len(self.model.buffers)
        self.model.buffers.append(schema.BufferT())
        self.model.buffers[-1].data = np.frombuffer(values.tobytes(), np.uint8)
        return number

    def operator(self, kind: str, inputs: list[int], output: int, like: Layer | None = None) -> int:
        code = schema.OperatorCodeT()
        code.builtinCode = code.deprecatedBuiltinCode = getattr(schema.BuiltinOperator, kind)
        codes = self.model.operatorCodes
        if all(known.builtinCode != code.builtinCode for known in codes):
            codes.append(code)
        operator = schema.OperatorT()
        operator.opcodeIndex = [known.builtinCode for known in codes].index(code.builtinCode)
        operator.inputs, operator.outputs = inputs, [output]
        if like and kind != "RESHAPE":
            operator.builtinOptionsType, operator.builtinOptions = like.options_type, like.options
        self.subgraph.operators.append(operator)
        return output

    def finish(self) -> bytes:
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def with_byte_input(model: bytes, low: float) -> bytes:
    """A float model that expects values from `low` to 1, made to take signed bytes instead."""
    writer = _Writer(schema.ModelT.InitFromPackedBuf(model, 0))
    subgraph = writer.subgraph
    (floats,) = subgraph.inputs
    scale = (1 - low) / 255
    pixels = writer.activation(
        subgraph.tensors[floats].shape, Grid(scale, round(-low / scale) - 128)
    )
    writer.operator("DEQUANTIZE", [pixels], floats)
    subgraph.operators.insert(0, subgraph.operators.pop())
    subgraph.inputs = [pixels]
    return writer.finish()


def int8_model(graph: Graph, rounding: Rounding) -> bytes:
    model, subgraph = schema.ModelT(), schema.SubGraphT()
    model.version, model.subgraphs, model.operatorCodes = 3, [subgraph], []
    model.buffers, subgraph.tensors, subgraph.operators = [schema.BufferT()], [], []
    writer, grids = _Writer(model), rounding.grids

    picture = torch.zeros(1, graph.size, graph.size, 3)
    written = {graph.input: writer.activation(picture.shape, grids[graph.input])}
    subgraph.inputs = [written[graph.input]]
    floats: dict[int, int] = {}
    for layer, live in graph.flow(picture):
        grid, shape = grids.get(layer.output), live[layer.output].shape
        # XNNPACK has no fast int8 PRELU: going through float makes the palm network 4x quicker.
        in_float = grid is None or layer.kind == "PRELU"
        for tensor in layer.inputs:
            if in_float and tensor not in floats:
                result = writer.activation(live[tensor].shape, None)
                floats[tensor] = writer.operator("DEQUANTIZE", [written[tensor]], result)
        numbers = floats if in_float else written
        inputs = [numbers[tensor] for tensor in layer.inputs]
        inputs += _constants(writer, layer, rounding)
        output = writer.activation(shape, None if in_float else grid)
        numbers[layer.output] = writer.operator(layer.kind, inputs, output, layer)
        if in_float and grid:
            result = writer.activation(shape, grid)
            written[layer.output] = writer.operator("QUANTIZE", [output], result)
    subgraph.outputs = [floats[tensor] for tensor in graph.outputs]
    return writer.finish()


def _constants(writer: _Writer, layer: Layer, rounding: Rounding) -> list[int]:
    constants = [constant.numpy() for constant in layer.constants]
    if layer.output not in rounding.weight_scales:
        return [writer.constant(constant) for constant in constants]
    weights, bias = constants
    scales = rounding.weight_scales[layer.output].numpy()
    bias_scales = scales * rounding.grids[layer.inputs[0]].scale
    axis = 3 if layer.kind == DEPTHWISE else 0
    steps = weights / (scales if axis else scales.reshape(-1, 1, 1, 1))
    return [
        writer.constant(steps.round().astype(np.int8), scales, axis),
        writer.constant((bias / bias_scales).round().astype(np.int32), bias_scales),
    ]
