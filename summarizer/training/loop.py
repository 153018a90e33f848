"""Taking the steps of a plan, with checkpoints."""

import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.optim import AdamW, Optimizer

from summarizer.models.pointer_generator import PointerGenerator
from summarizer.training.batches import Dataset
from summarizer.training.checkpoint import Progress, load_checkpoint, save_checkpoint
from summarizer.training.costs import golc_cost, mrt_cost
from summarizer.training.likelihood import likelihood_loss
from summarizer.training.plan import Step
from summarizer.training.risk import Cost, risk_loss
from summarizer.training.settings import Objective, Settings

_CHECKPOINT_SECONDS = 20
_COSTS: dict[str, Cost] = {Objective.MRT: mrt_cost, Objective.GOLC: golc_cost}


class Report(NamedTuple):
    done: int
    total: int
    stage: str
    loss: float
    valid_loss: float | None


def optimise(
    model: PointerGenerator,
    steps: Sequence[Step],
    valid: Dataset,
    settings: Settings,
    *,
    checkpoint: Path,
    fingerprint: str,
    report: Callable[[Report], None],
) -> Progress:
    """Trains `model` in place, going on from `checkpoint` if it exists."""
    optimizers: dict[str, Optimizer] = {
        stage: AdamW(
            model.parameters(),
            weight_decay=0 if stage in _COSTS else settings.weight_decay,
            fused=True,
        )
        for stage in {step.stage for step in steps}
    }
    progress = Progress(fingerprint)
    if checkpoint.exists():
        progress = load_checkpoint(checkpoint, fingerprint, model, optimizers)
    saved = time.monotonic()
    for step in steps[progress.step :]:
        # Seeded step by step, so that a resumed run draws what an unbroken one would.
        torch.manual_seed(zlib.crc32(f"{settings.seed} {progress.step}".encode()))
        optimizer = optimizers[step.stage]
        optimizer.param_groups[0]["lr"] = step.learning_rate
        loss = _loss(model, step, settings)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(model.parameters(), settings.clip)
        optimizer.step()

        progress.step += 1
        if step.ends_epoch:
            progress.valid_losses.append(_valid_loss(model, valid, settings))
        if step.ends_epoch or time.monotonic() - saved > _CHECKPOINT_SECONDS:
            save_checkpoint(checkpoint, progress, model, optimizers)
            saved = time.monotonic()
        valid_loss = progress.valid_losses[-1] if progress.valid_losses else None
        report(Report(progress.step, len(steps), step.stage, loss.item(), valid_loss))
    model.eval()
    return progress


def _loss(model: PointerGenerator, step: Step, settings: Settings) -> Tensor:
    model.train()
    if step.stage not in _COSTS:
        return likelihood_loss(model, step.items())
    model.without_dropout()
    return risk_loss(
        model,
        step.items(),
        _COSTS[step.stage],
        samples=settings.samples,
        sharpness=settings.sharpness,
    )


@torch.no_grad()
def _valid_loss(model: PointerGenerator, valid: Dataset, settings: Settings) -> float:
    model.eval()
    batches = valid.shuffled(settings.batch, body_only=0, seed="valid")
    total = sum(likelihood_loss(model, items).item() * len(items) for items in batches)
    return round(total / len(valid.items), 4)
