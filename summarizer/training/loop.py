"""Taking the steps of a plan, with checkpoints."""

import random
import time
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.optim import SGD, AdamW, Optimizer

from summarizer.backends.base import Trainable
from summarizer.corpus import Example
from summarizer.training.batches import shuffled
from summarizer.training.checkpoint import TrainingState, load_checkpoint, save_checkpoint
from summarizer.training.costs import costs_for
from summarizer.training.objectives import likelihood_loss, risk_loss
from summarizer.training.plan import Step
from summarizer.training.settings import RISK_STAGES, Settings
from summarizer.training.stepping import Loss, Stepper
from summarizer.verifier.verdicts import Assessor

_CHECKPOINT_SECONDS = 20


class Report(NamedTuple):
    done: int
    total: int
    stage: str
    loss: float
    valid_loss: float | None


def optimise(
    backend: Trainable,
    steps: Sequence[Step],
    valid: Sequence[Example],
    settings: Settings,
    *,
    checkpoint: Path,
    fingerprint: str,
    report: Callable[[Report], None],
    verifier: Assessor | None = None,
) -> TrainingState:
    """Train `backend` in place, going on from `checkpoint` if it exists."""
    model = backend.module
    optimizers = {stage: _optimizer(backend, stage, settings) for stage in {s.stage for s in steps}}
    progress = TrainingState(fingerprint)
    if checkpoint.exists():
        progress = load_checkpoint(checkpoint, fingerprint, model, optimizers)
    saved, stepper = time.monotonic(), Stepper(model, settings.clip, bfloat16=settings.bfloat16)
    for stage, optimizer in optimizers.items():
        if stage in RISK_STAGES and settings.risk_micro_batch:
            stepper.limit_on_cpu(optimizer, settings.risk_micro_batch)
    for step in steps[progress.step :]:
        # Seeded step by step, so that a resumed run draws what an unbroken one would.
        seed = zlib.crc32(f"{settings.seed} {progress.step}".encode())
        torch.manual_seed(seed)
        optimizer = optimizers[step.stage]
        boost = 1 if step.stage in RISK_STAGES else settings.word_boost
        for group, factor in zip(optimizer.param_groups, (1, boost), strict=False):
            group["lr"] = step.learning_rate * factor
        backend.begin(step.stage)
        objective = _objective(backend, step.stage, settings, random.Random(seed), verifier)
        loss = stepper.step(optimizer, objective, step.examples())

        progress.step += 1
        if step.ends_epoch:
            model.eval()
            progress.valid_losses.append(_valid_loss(backend, stepper, valid, settings.batch))
        if step.ends_epoch or time.monotonic() - saved > _CHECKPOINT_SECONDS:
            save_checkpoint(checkpoint, progress, model, optimizers)
            saved = time.monotonic()
        valid_loss = progress.valid_losses[-1] if progress.valid_losses else None
        report(Report(progress.step, len(steps), step.stage, loss, valid_loss))
    model.eval()
    return progress


def _optimizer(backend: Trainable, stage: str, settings: Settings) -> Optimizer:
    if settings.momentum:
        return SGD(
            _param_groups(backend, settings), momentum=settings.momentum, nesterov=True, fused=True
        )
    decay = 0 if stage in RISK_STAGES else settings.weight_decay
    return AdamW(_param_groups(backend, settings), weight_decay=decay, fused=True)


def _param_groups(backend: Trainable, settings: Settings) -> list[dict[str, Any]]:
    """Return the optimiser's groups: the network, then any word weights that learn faster."""
    parameters = list(backend.module.parameters())
    if settings.word_boost == 1:
        return [{"params": parameters}]
    boosted = set(backend.word_parameters())
    return [
        {"params": [p for p in parameters if p not in boosted]},
        {"params": [p for p in parameters if p in boosted]},
    ]


def _objective(
    backend: Trainable,
    stage: str,
    settings: Settings,
    rng: random.Random,
    verifier: Assessor | None,
) -> Loss:
    if stage not in RISK_STAGES:
        return partial(likelihood_loss, backend, rng=rng)
    return partial(
        risk_loss,
        backend,
        rng=rng,
        costs_of=costs_for(backend, settings, verifier),
        samples=settings.samples,
        sharpness=settings.sharpness,
    )


def _valid_loss(backend: Trainable, stepper: Stepper, valid: Sequence[Example], size: int) -> float:
    batches = shuffled(valid, size, body_only=0, seed="valid")
    total = sum(stepper.measure(partial(likelihood_loss, backend), batch) for batch in batches)
    return round(total / len(valid), 4)
