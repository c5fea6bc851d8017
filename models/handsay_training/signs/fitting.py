"""The optimisation loop, with checkpoints."""

from collections.abc import Callable
from pathlib import Path

import torch
from rich.progress import track
from torch import Tensor, nn

CHECKPOINT_STEPS = 500
RATE, WEIGHT_DECAY = 1e-2, 0.1


def fit(
    model: nn.Module, loss: Callable[[], Tensor], steps: int, checkpoint: Path, pace: float = 1.0
) -> None:
    """Minimises `loss`, which draws its own batch. An interrupted run resumes from `checkpoint`.

    `pace` scales the learning rate.
    """
    # Muon reaches in one pass over these few clips what Adam needs several for.
    matrices = [layer.weight for layer in model.modules() if isinstance(layer, nn.Linear)]
    rest = [p for p in model.parameters() if not any(p is matrix for matrix in matrices)]
    optimisers: list[torch.optim.Optimizer] = [
        torch.optim.Muon(matrices, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, weight_decay=0.02, fused=True),
    ]
    done = 0
    if checkpoint.exists():
        done, weights, *states = torch.load(checkpoint)
        model.load_state_dict(weights)
        for optimiser, state in zip(optimisers, states, strict=True):
            optimiser.load_state_dict(state)
    model.train()
    for step in track(range(done, steps), checkpoint.stem):
        model.zero_grad()
        loss().backward()  # type: ignore[no-untyped-call]
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = pace * RATE * min((step + 1) / 60, 1 - step / steps)
            optimiser.step()
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save(
                [step + 1, model.state_dict(), *(o.state_dict() for o in optimisers)], partial
            )
            partial.replace(checkpoint)
    model.eval()


def half_precision() -> torch.autocast:
    """Faster where the processor has bfloat16 arithmetic, and far slower where it has not."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())
