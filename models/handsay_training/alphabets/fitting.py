"""The training loop."""

from collections.abc import Callable

import torch
from torch import nn


def fit(network: nn.Module, loss: Callable[[], torch.Tensor], steps: int, rate: float) -> nn.Module:
    """`loss` draws a new batch each time it is called."""
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.1)
    for _ in range(steps):
        optimiser.zero_grad()
        torch.autograd.backward(loss())
        optimiser.step()
        schedule.step()
    return network.eval()
