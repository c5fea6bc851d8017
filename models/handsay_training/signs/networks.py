"""The temporal convolution network behind both the encoder and the gate."""

import torch
from torch import Tensor, nn

from handsay.reading.signs.features import HAND_FEATURES, PLACE_FEATURES


class Norm(nn.BatchNorm1d):
    """Over the last axis, so that it folds into the layer before it when converted."""

    def forward(self, values: Tensor) -> Tensor:
        return super().forward(values.flatten(0, -2)).view(values.shape)


def dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs, bias=False), Norm(outputs))


class Block(nn.Module):
    """Mixes each channel along time, then the channels with each other."""

    def __init__(self, width: int, skip: float) -> None:
        super().__init__()
        self.along_time = nn.Conv2d(width, width, (1, 5), padding=(0, 2), groups=width)
        self.across = nn.Sequential(dense(width, width * 2), nn.ReLU(), nn.Linear(width * 2, width))
        self.skip = nn.Dropout1d(skip)

    def forward(self, steps: Tensor) -> Tensor:
        mixed = self.along_time(steps[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)[:, 0]
        change: Tensor = self.across(mixed)
        if self.training:
            change = self.skip(change.flatten(1)[:, None]).view(change.shape)
        return steps + change


class SegmentNetwork(nn.Module):
    """From features (N, STEPS, 2, HAND_FEATURES) to `outputs` numbers for each segment."""

    def __init__(self, width: int, depth: int, outputs: int, drop: float) -> None:
        super().__init__()
        hand = width * 2 // 3
        self.hand = nn.Sequential(
            dense(HAND_FEATURES, hand), nn.ReLU(), dense(hand, hand), nn.ReLU()
        )
        self.both = dense(2 * (hand + PLACE_FEATURES), width)
        self.fine = Block(width, 0.0)
        self.coarse = nn.Sequential(*(Block(width, drop / 2) for _ in range(depth - 1)))
        self.spread = nn.Sequential(dense(width, width * 2), nn.ReLU())
        self.out = nn.Sequential(nn.Dropout(drop), dense(width * 4, outputs))

    def forward(self, features: Tensor) -> Tensor:
        hands = self.hand(features)
        hands = torch.cat([hands, features[..., :PLACE_FEATURES].to(hands.dtype)], dim=-1)
        steps = self.fine(self.both(hands.flatten(2)))
        steps = self.spread(self.coarse(steps.unflatten(1, (-1, 2)).mean(dim=2)))
        result: Tensor = self.out(torch.cat([steps.mean(dim=1), steps.amax(dim=1)], dim=-1))
        return result
