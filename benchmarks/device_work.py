"""What drafting and retraining cost on this device: in time, or in launches and syncs."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch

from benchmarks.launches import LaunchCounter, cpu_as_gpu
from summarizer.corpus import Article, Example
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.device import best_device
from summarizer.errors import InputError
from summarizer.models.folder import ModelFiles
from summarizer.text.form import Form
from summarizer.training.presets import PRESETS
from summarizer.training.run import train

_LIMITS = ((17,), (54,), (17, 54))
_SINGLES, _BATCH = 8, 256
_VERIFIED_ON_A_CPU = 16
_TRAINING_ARTICLES, _VALID_SHARE = 1000, 0.1


class Task(NamedTuple):
    name: str
    articles: int
    run: Callable[[], object]


def times(
    model: ModelFiles,
    articles: Sequence[Article],
    examples: Sequence[Example],
    *,
    with_verifier: bool,
) -> None:
    print("| Work | Articles | Seconds | ms for each article |\n|---|--:|--:|--:|")
    for name, number, run in _tasks(model, articles, examples, with_verifier):
        start = time.perf_counter()
        run()  # Every task ends by reading its results, and so waits for a GPU.
        seconds = time.perf_counter() - start
        print(f"| {name} | {number} | {seconds:.1f} | {1000 * seconds / number:.1f} |", flush=True)


def counts(
    model: ModelFiles,
    articles: Sequence[Article],
    examples: Sequence[Example],
    *,
    with_verifier: bool,
) -> None:
    """Print a GPU's counts for each article. Without a GPU, the CPU takes its code paths."""
    print("| Work | Articles | Launches each | Syncs each | Python, ms each |")
    print("|---|--:|--:|--:|--:|")
    with cpu_as_gpu() if best_device().type == "cpu" else nullcontext():
        for name, number, run in _tasks(model, articles, examples, with_verifier):
            with LaunchCounter() as counter:
                run()
                torch.empty(0).size()  # The time after the last call counts too.
            launches, syncs = counter.launches / number, counter.syncs / number
            python = 1000 * counter.python_seconds / number
            print(
                f"| {name} | {number} | {launches:.0f} | {syncs:.2f} | {python:.1f} |", flush=True
            )


def _tasks(
    model: ModelFiles, articles: Sequence[Article], examples: Sequence[Example], with_verifier: bool
) -> Iterator[Task]:
    if 0 < len(examples) < 1 / _VALID_SHARE:
        raise InputError("A retraining needs at least ten articles.")
    drafter, fresh = Drafter.load(model), _fresh(articles)

    def drafting(name: str, limits: Sequence[int], size: int, calls: int) -> Task:
        slots = [DraftConstraints(limit, Form.for_limit(limit)) for limit in limits]
        batches = [list(islice(fresh, size)) for _ in range(calls)]
        return Task(
            f"{' and '.join(map(str, limits))} characters, {name}",
            size * calls,
            lambda: [list(drafter.draft_each(batch, slots)) for batch in batches],
        )

    drafting("warming up", _LIMITS[-1], _SINGLES, 1).run()
    for limits in _LIMITS:
        yield drafting("alone", limits, 1, _SINGLES)
        yield drafting("in batches", limits, _BATCH, 1)
    if with_verifier:
        from summarizer.verifier.verifier import Verifier

        drafter.verifier = Verifier.load()
        drafting("warming up", _LIMITS[-1], 1, 1).run()
        size = _VERIFIED_ON_A_CPU if best_device().type == "cpu" else _BATCH
        yield drafting("verified, alone", _LIMITS[-1], 1, _SINGLES)
        yield drafting("verified, in batches", _LIMITS[-1], size, 1)
    if examples := examples[:_TRAINING_ARTICLES]:
        yield Task("Retraining", len(examples), partial(_retrain, model, examples))


def _fresh(articles: Sequence[Article]) -> Iterator[Article]:
    """Yield the articles over and over, renumbered so that no cache of whole texts has them."""
    for place, (title, body) in enumerate(cycle(articles)):
        lap = place // len(articles)
        yield Article(title, f"{lap}。{body}" if lap else body)


def _retrain(model: ModelFiles, examples: Sequence[Example]) -> None:
    held_out = int(_VALID_SHARE * len(examples))
    with TemporaryDirectory() as folder:
        training, valid = examples[held_out:], examples[:held_out]
        train(training, valid, Path(folder), PRESETS["retrain"], parent=model)
