"""Rewrites that leave a float network's answers alone and make it cheaper or easier to round."""

from dataclasses import dataclass

import torch
from torch import Tensor

from handsay_training.tracker.graph import CONV, DENSE, DEPTHWISE, Graph, Layer

WEIGHTED = (CONV, DEPTHWISE, DENSE)
BATCH = 8
# A channel whose values vary by less than this is a constant.
DEAD_RANGE = 1e-4
# XNNPACK works through channels in groups; a part group costs as much as a whole one.
CHANNEL_GROUP = 8
# Room left above a channel's highest calibrated value, for pictures unlike the calibration set.
HEADROOM = 1.6
# A channel that calibration barely woke may still be large in use, so its gain is limited.
MAX_GAIN = 8.0


@dataclass(frozen=True)
class Spread:
    """The lowest and highest value of each channel of one tensor."""

    low: Tensor
    high: Tensor


def measure(graph: Graph, pictures: Tensor) -> dict[int, Spread]:
    spreads: dict[int, Spread] = {}
    for batch in torch.split(pictures, BATCH):
        for layer, live in graph.flow(batch):
            values = live[layer.output].flatten(0, -2)
            low, high = values.amin(0), values.amax(0)
            if old := spreads.get(layer.output):
                low, high = low.minimum(old.low), high.maximum(old.high)
            spreads[layer.output] = Spread(low, high)
    return spreads


def prune(graph: Graph, spreads: dict[int, Spread]) -> None:
    """Drops the expanded channels that are constant, or that nothing reads."""
    for expand in graph.layers:
        if not (expand.kind == CONV and expand.clipped):
            continue
        (depthwise,) = graph.readers(expand.output)
        readers = _weighted_readers(graph, depthwise.output)
        spread = spreads[depthwise.output]
        strength = torch.cat([_matrix(reader) for reader in readers]).abs().amax(0)
        effect = (spread.high - spread.low) * strength
        count = -(-int((effect > DEAD_RANGE).sum()) // CHANNEL_GROUP) * CHANNEL_GROUP
        order = effect.argsort(descending=True, stable=True)
        keep, drop = order[:count].sort().values, order[count:]
        for reader in readers:
            weights, bias = reader.constants
            bias = bias + _matrix(reader)[:, drop] @ spread.low[drop]
            reader.constants = [weights[..., keep], bias]
        expand.constants = [constant[keep] for constant in expand.constants]
        depthwise.constants = [constant[..., keep] for constant in depthwise.constants]


def equalise(graph: Graph, spreads: dict[int, Spread]) -> None:
    """Stretches each channel to fill its tensor's range, since int8 has one scale a tensor."""
    for stream in _streams(graph):
        writers = [layer for layer in stream if layer.kind in WEIGHTED]
        readers = {r: layer.output for layer in stream for r in graph.readers(layer.output)}
        if any(layer.output in graph.outputs for layer in stream):
            continue
        # Only sums and 1x1 convolutions can take an offset: padding and slopes assume a true zero.
        movable = not writers[0].clipped and all(
            reader.kind == "ADD" or (reader.kind == CONV and reader.constants[0].shape[1] == 1)
            for reader in readers
        )
        centres = _centres(stream, spreads, movable)
        gain = _gain(stream, spreads, centres)
        for writer in writers:
            weights, bias = writer.constants
            own = gain[: len(bias)]
            weights = weights * (own if writer.kind == DEPTHWISE else own.view(-1, 1, 1, 1))
            writer.constants = [weights, (bias - centres[writer.output]) * own]
        for reader, tensor in readers.items():
            if reader.kind in WEIGHTED:
                weights, bias = reader.constants
                bias = bias + _matrix(reader) @ centres[tensor] if movable else bias
                reader.constants = [weights / gain[: weights.shape[-1]], bias]


def _streams(graph: Graph) -> list[list[Layer]]:
    """Groups of layers whose outputs must share one gain for each channel."""
    streams: dict[int, list[Layer]] = {}
    for layer in graph.layers:
        joined = [] if layer.kind in WEIGHTED else [streams[tensor] for tensor in layer.inputs]
        members = {layer, *(member for stream in joined for member in stream)}
        stream = [member for member in graph.layers if member in members]
        streams.update({member.output: stream for member in stream})
    return list({stream[0]: stream for stream in streams.values()}.values())


def _centres(stream: list[Layer], spreads: dict[int, Spread], movable: bool) -> dict[int, Tensor]:
    """What to subtract from each tensor. A sum's offset is the sum of its terms' offsets."""
    centres: dict[int, Tensor] = {}
    for layer in stream:
        spread = spreads[layer.output]
        if not movable:
            centres[layer.output] = torch.zeros_like(spread.low)
        elif layer.kind == "ADD":
            centres[layer.output] = centres[layer.inputs[0]] + centres[layer.inputs[1]]
        else:
            centres[layer.output] = (spread.low + spread.high) / 2
    return centres


def _gain(stream: list[Layer], spreads: dict[int, Spread], centres: dict[int, Tensor]) -> Tensor:
    if stream[0].clipped:
        # A channel that reaches the clip at 6 depends on it, and keeps its scale.
        return (6 / HEADROOM / spreads[stream[0].output].high).clamp(1, MAX_GAIN)
    fill = torch.zeros(max(len(centre) for centre in centres.values()))
    for tensor, centre in centres.items():
        reach = (spreads[tensor].high - centre).maximum(centre - spreads[tensor].low)
        fill[: len(reach)] = fill[: len(reach)].maximum(reach / reach.max())
    return (1 / fill).clamp(1, MAX_GAIN)


def _weighted_readers(graph: Graph, tensor: int) -> list[Layer]:
    readers = graph.readers(tensor)
    return graph.readers(readers[0].output) if readers[0].kind == "MEAN" else readers


def _matrix(layer: Layer) -> Tensor:
    """A dense or 1x1 layer's weights as (outputs, inputs)."""
    return layer.constants[0].flatten(1)
