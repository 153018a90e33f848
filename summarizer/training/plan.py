"""The steps of a run: denoising, maximum likelihood on the summaries, then the chosen risk."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from summarizer.corpus import Example
from summarizer.training.batches import shuffled
from summarizer.training.denoising import DenoisingTasks
from summarizer.training.settings import COVERAGE, DENOISING, Objective, Settings

_WARM_UP_SHARE = 0.05


class Step(NamedTuple):
    stage: str
    examples: Callable[[], list[Example]]
    learning_rate: float
    ends_epoch: bool = False


def plan(
    denoising: DenoisingTasks | None, train: Sequence[Example], settings: Settings
) -> Iterator[Step]:
    def epoch(size: int, name: object) -> list[list[Example]]:
        return shuffled(train, size, body_only=settings.body_only, seed=f"{settings.seed} {name}")

    def rate(number: int, epochs: int, step: int, steps: int) -> float:
        """Return the learning rate: a linear warm-up, then a linear decay to zero."""
        if settings.constant_rate:
            return settings.learning_rate
        share = (number + (step + 0.5) / steps) / epochs
        return settings.learning_rate * min(
            share / _WARM_UP_SHARE, (1 - share) / (1 - _WARM_UP_SHARE)
        )

    if denoising is not None:
        for number in range(settings.exercise_epochs):
            tasks = denoising.shuffled(settings.batch, seed=f"{settings.seed} {number}")
            for i, task in enumerate(tasks):
                yield Step(DENOISING, task, rate(number, settings.exercise_epochs, i, len(tasks)))
    epochs = settings.epochs
    if settings.most_steps:
        epochs = min(epochs, max(1, settings.most_steps * settings.batch // len(train)))
    for number in range(epochs):
        batches = epoch(settings.batch, number)
        for i, items in enumerate(batches):
            learning_rate = rate(number, epochs, i, len(batches))
            yield Step(Objective.MLE, items.copy, learning_rate, ends_epoch=i == len(batches) - 1)
    if settings.architecture.coverage:  # See et al. add it briefly, to a trained network.
        batches = epoch(settings.batch, COVERAGE)
        for i, items in enumerate(batches):
            yield Step(COVERAGE, items.copy, rate(0, 1, i, len(batches)), i == len(batches) - 1)
    if settings.objective != Objective.MLE:
        for items in epoch(settings.risk_batch, "risk")[: settings.risk_steps]:
            yield Step(settings.objective, items.copy, settings.risk_learning_rate)
