"""Taking the steps of a plan, with checkpoints."""

import time
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor
from torch.optim import SGD, AdamW, Optimizer

from summarizer.models.network import Network
from summarizer.models.plain import PlainPointerGenerator
from summarizer.training.batches import Dataset, Item
from summarizer.training.checkpoint import Progress, load_checkpoint, save_checkpoint
from summarizer.training.costs import Cost, golc_cost, mrt_cost
from summarizer.training.likelihood import likelihood_loss
from summarizer.training.plan import COVERAGE, Step
from summarizer.training.risk import risk_loss
from summarizer.training.settings import Objective, Settings
from summarizer.training.stepping import Loss, Stepper

_CHECKPOINT_SECONDS = 20
_SHARE_OF_LIMITS = 0.6
"""How often a network that knows limits is told one, and not the reference's length."""
_COSTS: dict[str, Cost] = {Objective.MRT: mrt_cost, Objective.GOLC: golc_cost}


class Likelihood(Protocol):
    def __call__(self, items: Sequence[Item], share_of_limits: float = 0) -> Tensor: ...


class Report(NamedTuple):
    done: int
    total: int
    stage: str
    loss: float
    valid_loss: float | None


def optimise(
    model: Network,
    steps: Sequence[Step],
    valid: Dataset,
    settings: Settings,
    *,
    checkpoint: Path,
    fingerprint: str,
    report: Callable[[Report], None],
    likelihood: Likelihood | None = None,
) -> Progress:
    """Trains `model` in place, going on from `checkpoint` if it exists."""
    likelihood = likelihood or partial(likelihood_loss, model)
    optimizers = {stage: _optimizer(model, stage, settings) for stage in {s.stage for s in steps}}
    progress = Progress(fingerprint)
    if checkpoint.exists():
        progress = load_checkpoint(checkpoint, fingerprint, model, optimizers)
    saved, stepper = time.monotonic(), Stepper(model, settings.clip, bfloat16=settings.bfloat16)
    for step in steps[progress.step :]:
        # Seeded step by step, so that a resumed run draws what an unbroken one would.
        torch.manual_seed(zlib.crc32(f"{settings.seed} {progress.step}".encode()))
        optimizer = optimizers[step.stage]
        boost = 1 if step.stage in _COSTS else settings.word_boost
        for group, factor in zip(optimizer.param_groups, (1, boost), strict=False):
            group["lr"] = step.learning_rate * factor
        loss = stepper.step(optimizer, _loss(model, likelihood, step.stage, settings), step.items())

        progress.step += 1
        if step.ends_epoch:
            model.eval()
            progress.valid_losses.append(_valid_loss(likelihood, stepper, valid, settings.batch))
        if step.ends_epoch or time.monotonic() - saved > _CHECKPOINT_SECONDS:
            save_checkpoint(checkpoint, progress, model, optimizers)
            saved = time.monotonic()
        valid_loss = progress.valid_losses[-1] if progress.valid_losses else None
        report(Report(progress.step, len(steps), step.stage, loss, valid_loss))
    model.eval()
    return progress


def _optimizer(model: Network, stage: str, settings: Settings) -> Optimizer:
    if settings.momentum:
        return SGD(_groups(model, settings), momentum=settings.momentum, nesterov=True, fused=True)
    decay = 0 if stage in _COSTS else settings.weight_decay
    return AdamW(_groups(model, settings), weight_decay=decay, fused=True)


def _groups(model: Network, settings: Settings) -> list[dict[str, Any]]:
    """The network, and then the words' own weights if they are to learn faster."""
    if settings.word_boost == 1:
        return [{"params": list(model.parameters())}]
    parts = map(model.get_submodule, ("words", "generator", "mixture"))
    boosted = {p for part in parts for p in part.parameters()}
    return [{"params": [p for p in model.parameters() if (p in boosted) == b]} for b in (0, 1)]


def _loss(model: Network, likelihood: Likelihood, stage: str, settings: Settings) -> Loss:
    """Also puts the model in the stage's mode."""
    model.train()
    if isinstance(model, PlainPointerGenerator):
        model.uses_coverage = model.architecture.coverage and stage in (COVERAGE, *_COSTS)
    if stage not in _COSTS:
        return partial(likelihood, share_of_limits=_SHARE_OF_LIMITS)
    model.without_dropout()
    loss = partial(risk_loss, model, samples=settings.samples, sharpness=settings.sharpness)
    if stage == Objective.GOLC and settings.rewards_f:
        return partial(loss, cost=partial(golc_cost, part="f"), share_of_limits=_SHARE_OF_LIMITS)
    return partial(loss, cost=_COSTS[stage])


def _valid_loss(likelihood: Loss, stepper: Stepper, valid: Dataset, batch: int) -> float:
    batches = valid.shuffled(batch, body_only=0, seed="valid")
    total = sum(stepper.measure(likelihood, items) for items in batches)
    return round(total / len(valid.items), 4)
