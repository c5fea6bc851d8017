"""A TFLite network as a list of layers that can be edited, and run in PyTorch."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from ai_edge_litert import schema_py_generated as schema
from torch import Tensor
from torch.nn import functional

CONV, DEPTHWISE, DENSE = "CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED"
_KINDS = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
_DTYPES = {
    schema.TensorType.FLOAT16: np.float16,
    schema.TensorType.FLOAT32: np.float32,
    schema.TensorType.INT32: np.int32,
}

Activations = dict[int, Tensor]
"""A batch of values by tensor number, channels last."""


@dataclass(eq=False)
class Layer:
    kind: str
    inputs: list[int]
    output: int
    constants: list[Tensor]
    """The operator's remaining inputs, in TFLite's layout: weights and bias, slopes or sizes."""
    options_type: int
    options: Any

    @property
    def clipped(self) -> bool:
        """Whether a ReLU6 is fused into the layer."""
        fused = getattr(self.options, "fusedActivationFunction", None)
        return bool(fused == schema.ActivationFunctionType.RELU6)


@dataclass
class Graph:
    """Its input is a square picture with values from 0 to 1."""

    layers: list[Layer]
    size: int
    outputs: list[int]

    @property
    def input(self) -> int:
        return self.layers[0].inputs[0]

    def readers(self, tensor: int) -> list[Layer]:
        return [layer for layer in self.layers if tensor in layer.inputs]

    def flow(
        self, pictures: Tensor, step: Callable[[Layer, Activations], Tensor] | None = None
    ) -> Iterator[tuple[Layer, Activations]]:
        """Runs layer by layer, keeping only the activations that are still needed."""
        live = {self.input: pictures}
        for layer in self.layers:
            live[layer.output] = (step or run_layer)(layer, live)
            yield layer, live
            for tensor in layer.inputs:
                if self.readers(tensor)[-1] is layer:
                    del live[tensor]


def read_graph(model: bytes, outputs: int, size: int | None = None) -> Graph:
    """The layers behind the first `outputs` outputs, for pictures of `size` if that is given."""
    parsed = schema.ModelT.InitFromPackedBuf(model, 0)
    (subgraph,) = parsed.subgraphs
    constants = {}
    for number, tensor in enumerate(subgraph.tensors):
        if (data := parsed.buffers[tensor.buffer].data) is not None and len(data):
            values = np.frombuffer(bytes(data), _DTYPES[tensor.type]).reshape(tensor.shape)
            constants[number] = torch.tensor(values)
    native = int(subgraph.tensors[subgraph.inputs[0]].shape[1])
    size = size or native
    layers = []
    for operator in subgraph.operators:
        code = parsed.operatorCodes[operator.opcodeIndex]
        kind = _KINDS[max(code.builtinCode, code.deprecatedBuiltinCode)]
        inputs, output = list(map(int, operator.inputs)), int(operator.outputs[0])
        if kind == "DEQUANTIZE":
            constants[output] = constants[inputs[0]].float()
            continue
        fixed = [constants[n].clone() for n in inputs if n in constants]
        if kind == "RESIZE_BILINEAR":
            fixed[0] = fixed[0] * size // native
        elif kind == "RESHAPE":
            fixed[0][1] = -1
        flowing = [n for n in inputs if n not in constants]
        options = operator.builtinOptionsType, operator.builtinOptions
        layers.append(Layer(kind, flowing, output, fixed, *options))
    kept = list(map(int, subgraph.outputs[:outputs]))
    needed = set(kept)
    for layer in reversed(layers):
        if layer.output in needed:
            needed.update(layer.inputs)
    return Graph([layer for layer in layers if layer.output in needed], size, kept)


def padded(layer: Layer, values: Tensor) -> Tensor:
    """A convolution's input with TFLite's SAME padding."""
    total = max(layer.constants[0].shape[1] - layer.options.strideW, 0)
    edges = (total // 2, total - total // 2)
    return functional.pad(values, (0, 0, *edges, *edges)) if total else values


def run_layer(layer: Layer, live: Activations) -> Tensor:
    values, *others = (live[tensor] for tensor in layer.inputs)
    match layer.kind:
        case "CONV_2D" | "DEPTHWISE_CONV_2D":
            weights, bias = layer.constants
            order, groups = ((0, 3, 1, 2), 1) if layer.kind == CONV else ((3, 0, 1, 2), len(bias))
            planes = padded(layer, values).permute(0, 3, 1, 2)
            stride = layer.options.strideW
            result = functional.conv2d(planes, weights.permute(order), bias, stride, groups=groups)
            return (result.clamp_(0, 6) if layer.clipped else result).permute(0, 2, 3, 1)
        case "FULLY_CONNECTED":
            return functional.linear(values, *layer.constants)
        case "ADD":
            return values + others[0]
        case "PRELU":
            slopes = layer.constants[0].flatten()
            return functional.prelu(values.permute(0, 3, 1, 2), slopes).permute(0, 2, 3, 1)
        case "MAX_POOL_2D":
            return functional.max_pool2d(values.permute(0, 3, 1, 2), 2).permute(0, 2, 3, 1)
        case "PAD":
            return functional.pad(values, layer.constants[0][-1].tolist())
        case "RESIZE_BILINEAR":
            planes, size = values.permute(0, 3, 1, 2), layer.constants[0].tolist()
            resized: Tensor = functional.interpolate(planes, size, mode="bilinear")
            return resized.permute(0, 2, 3, 1)
        case "MEAN":
            return values.mean((1, 2))
        case "LOGISTIC":
            return values.sigmoid()
        case "RESHAPE":
            return values.reshape(len(values), *layer.constants[0][1:].tolist())
        case "CONCATENATION":
            return torch.cat([values, *others], dim=1)
    raise NotImplementedError(layer.kind)
