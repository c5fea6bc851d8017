"""Chooses int8 weights and activation ranges, one layer at a time.

Each layer is fitted to give the float network's output from the int8 network's input, so it makes
up for the rounding before it as well as its own.
"""

from dataclasses import dataclass, field

import torch
from torch import Tensor

from handsay_training.tracker.channels import BATCH, WEIGHTED
from handsay_training.tracker.graph import CONV, Activations, Graph, Layer, padded, run_layer

# TFLite requires these operators' outputs to keep their input's scale.
SCALE_KEEPING = ("MAX_POOL_2D", "PAD", "RESIZE_BILINEAR")
WINDOWS_FITTED = 16_000
VALUES_SAMPLED = 400_000
# How firmly weights are held to their float values, as a share of the mean input variance.
DAMPING = 0.01


@dataclass(frozen=True)
class Grid:
    """The 256 values that one int8 tensor can take."""

    scale: float
    zero: int

    @classmethod
    def spanning(cls, low: float, high: float) -> "Grid":
        scale = (max(high, 1e-6) - min(low, 0.0)) / 255
        return cls(scale, round(-min(low, 0.0) / scale) - 128)

    def snap(self, values: Tensor) -> Tensor:
        steps = (values / self.scale).round_().clamp_(-128 - self.zero, 127 - self.zero)
        return steps.mul_(self.scale)


@dataclass
class Rounding:
    """Layers whose output has no grid stay in float."""

    grids: dict[int, Grid] = field(default_factory=dict)
    weight_scales: dict[int, Tensor] = field(default_factory=dict)
    """For each output channel, by the layer's output tensor."""


def round_graph(graph: Graph, pictures: Tensor) -> Rounding:
    """Moves the graph's weights onto int8 grids, and returns those and the activations' grids."""
    random = torch.Generator().manual_seed(0)
    rounding = Rounding({graph.input: Grid.spanning(0, 1)})
    head = _head(graph)

    def exact_step(layer: Layer, live: Activations) -> Tensor:
        parts = zip(*(torch.split(live[tensor], BATCH) for tensor in layer.inputs), strict=True)
        return torch.cat([run_layer(layer, dict(zip(layer.inputs, p, strict=True))) for p in parts])

    exact_flow = graph.flow(pictures, exact_step)

    def rounded_step(layer: Layer, live: Activations) -> Tensor:
        _, exact = next(exact_flow)
        if layer in head:
            return exact[layer.output]
        source = layer.inputs[0]
        if layer.kind in WEIGHTED:
            rounding.weight_scales[layer.output] = _fit(layer, exact[source], live[source], random)
        values = exact_step(layer, live)
        kept = layer.kind in SCALE_KEEPING
        grid = rounding.grids[source] if kept else _best_grid(values, random)
        rounding.grids[layer.output] = grid
        return grid.snap(values)

    for _ in graph.flow(pictures, rounded_step):
        pass
    return rounding


def _head(graph: Graph) -> set[Layer]:
    """The output layers. They cost little, and 256 steps are too few for a position."""
    head: set[Layer] = set()
    for layer in reversed(graph.layers):
        readers = graph.readers(layer.output)
        feeds_output = all(r in head and r.kind not in (*WEIGHTED, "MEAN") for r in readers)
        if feeds_output or layer.kind == "MEAN":
            head.add(layer)
    return head


def _best_grid(values: Tensor, random: torch.Generator) -> Grid:
    """Clipping rare extremes buys finer steps for the rest."""
    flat = values.flatten()
    sample = flat[torch.randint(len(flat), (VALUES_SAMPLED,), generator=random)]
    low, high = float(flat.min()), float(flat.max())
    shares = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5)
    grids = [Grid.spanning(low * a, high * b) for a in (shares if low else [1]) for b in shares]
    return min(grids, key=lambda grid: float((grid.snap(sample) - sample).square().mean()))


def _fit(layer: Layer, exact: Tensor, rounded: Tensor, random: torch.Generator) -> Tensor:
    """Refits and rounds the layer's weights, corrects its bias, and returns the weights' scales."""
    original, bias = layer.constants
    # (groups, outputs, inputs): a depthwise layer is one small problem for each channel.
    dense = layer.kind == CONV
    weights = (original.flatten(1)[None] if dense else original.flatten(0, 2).T[:, None]).double()
    seed = int(torch.randint(2**31, (), generator=random))
    wanted, given = (_windows(layer, values, seed) for values in (exact, rounded))
    wanted_mean, given_mean = wanted.mean(1, keepdim=True), given.mean(1, keepdim=True)
    given -= given_mean
    drift = ((wanted - wanted_mean - given).mT @ given).double()
    moments = (given.mT @ given).double()
    damping = DAMPING * moments.diagonal(dim1=1, dim2=2).mean(1) + 1e-6
    inverse = torch.linalg.inv(moments + damping[:, None, None] * torch.eye(moments.shape[1]))
    fitted, scales = _round_with_feedback(weights + weights @ drift @ inverse, inverse)
    offset = weights @ wanted_mean.mT.double() - fitted @ given_mean.mT.double()
    fitted = fitted[0] if dense else fitted[:, 0].T
    layer.constants = [fitted.reshape(original.shape).float(), bias + offset.flatten().float()]
    return scales.flatten().float()


def _round_with_feedback(weights: Tensor, inverse: Tensor) -> tuple[Tensor, Tensor]:
    """Rounds one input's weights at a time and passes the error to the rest, as GPTQ does."""
    scales = (weights.abs().amax(2) / 127).clamp(min=1e-6)
    spread = torch.linalg.cholesky((inverse + inverse.mT) / 2, upper=True)
    for n in range(weights.shape[2]):
        snapped = (weights[..., n] / scales).round().clamp(-127, 127) * scales
        error = (weights[..., n] - snapped) / spread[:, n, n, None]
        weights[..., n:] -= error[..., None] * spread[:, None, n, n:]
        weights[..., n] = snapped
    return weights, scales


def _windows(layer: Layer, values: Tensor, seed: int) -> Tensor:
    """(groups, windows, inputs): a sample of what the convolution's kernel sees."""
    kernel, stride = layer.constants[0].shape[1], layer.options.strideW
    views = padded(layer, values).unfold(1, kernel, stride).unfold(2, kernel, stride)
    random = torch.Generator().manual_seed(seed)
    count = WINDOWS_FITTED if layer.kind == CONV else WINDOWS_FITTED // 4
    picked = views[tuple(torch.randint(n, (count,), generator=random) for n in views.shape[:3])]
    if layer.kind == CONV:
        return picked.permute(0, 2, 3, 1).flatten(1)[None]
    return picked.flatten(2).transpose(0, 1).contiguous()
