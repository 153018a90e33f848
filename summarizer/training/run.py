"""From examples to a finished model folder."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch

from summarizer.corpus import Example
from summarizer.device import best_device
from summarizer.errors import InputError
from summarizer.models.features import lengths
from summarizer.models.fingerprints import fingerprints
from summarizer.models.folder import MANIFEST, ModelFiles, read_folder, write_folder
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.storage import to_files
from summarizer.models.vocabulary import build_vocabulary
from summarizer.training.batches import Dataset, Tokenised, tokenise
from summarizer.training.checkpoint import CHECKPOINT
from summarizer.training.exercises import Exercises
from summarizer.training.loop import Report, optimise
from summarizer.training.plan import plan
from summarizer.training.settings import Settings


def train(
    training: Sequence[Example],
    validation: Sequence[Example],
    out: Path,
    settings: Settings,
    report: Callable[[Report], None] = lambda _: None,
) -> ModelFiles:
    """Trains a model into `out`. The same call resumes the run, or returns it if finished."""
    record = {
        "settings": asdict(settings),
        "train": {"articles": len(training), "sha256": _digest([asdict(e) for e in training])},
        "valid": {"articles": len(validation), "sha256": _digest([asdict(e) for e in validation])},
    }
    if out.is_file():
        raise InputError(f"{out}: is a file. Give --out a folder.")
    if (out / MANIFEST).exists():
        finished = read_folder(out)
        if _digest(finished.description.get("training")) != _digest(record):
            raise InputError(f"{out}: already holds another model. Choose another --out.")
        return finished

    words = settings.architecture.source_words
    examples = [tokenise(example, words) for example in training]
    held_out = [tokenise(example, words) for example in validation]
    model = _new_model(examples, settings)
    articles = [example.article for example in training] if settings.exercise_epochs else []
    exercises = Exercises(articles, model.architecture, model.vocabulary)
    out.mkdir(parents=True, exist_ok=True)
    progress = optimise(
        model,
        list(plan(exercises, Dataset(examples, model.vocabulary), settings)),
        Dataset(held_out, model.vocabulary),
        settings,
        checkpoint=out / CHECKPOINT,
        fingerprint=_digest(record),
        report=report,
    )
    learnt = fingerprints(example.article.body for example in (*training, *validation))
    scores = {"valid_loss": progress.valid_losses}
    files = to_files(model, {"training": record, "scores": scores, "fingerprints": learnt})
    write_folder(files, out)
    (out / CHECKPOINT).unlink(missing_ok=True)
    return files


def _new_model(examples: Sequence[Tokenised], settings: Settings) -> PointerGenerator:
    vocabulary = build_vocabulary(
        ((passage, [target.words for target in targets]) for passage, targets in examples),
        least_seen=settings.least_seen,
        most_generated=settings.most_generated,
    )
    longest = max(sum(lengths(target.words)) for _, targets in examples for target in targets)
    torch.manual_seed(settings.seed)
    model = PointerGenerator(replace(settings.architecture, longest=longest), vocabulary)
    return model.to(best_device())


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
