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
from summarizer.models.fingerprints import fingerprints, learnt_by
from summarizer.models.folder import MANIFEST, ModelFiles, read_folder, write_folder
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.storage import from_files, to_files
from summarizer.models.vocabulary import Vocabulary, build_vocabulary
from summarizer.training.batches import (
    Dataset,
    Tokenised,
    in_house_words,
    longest_in,
    pairs_in,
    tokenise,
)
from summarizer.training.checkpoint import CHECKPOINT, UnusableFolderError
from summarizer.training.continuing import continued, respelt_parent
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
    parent: ModelFiles | None = None,
) -> ModelFiles:
    """Trains a model into `out`. The same call resumes the run, or returns it if finished.

    With a `parent`, it continues from that model, whatever the settings' architecture.
    """
    start = from_files(parent, best_device()) if parent else None
    settings = replace(settings, architecture=start.architecture) if start else settings
    record = {
        "settings": settings.recorded(),
        "train": {"articles": len(training), "sha256": _digest([asdict(e) for e in training])},
        "valid": {"articles": len(validation), "sha256": _digest([asdict(e) for e in validation])},
        **({"parent": parent.checksum} if parent else {}),
    }
    if out.is_file():
        raise InputError(f"{out}: is a file. Give --out a folder.")
    if (out / MANIFEST).exists():
        finished = read_folder(out)
        if _digest(finished.description.get("training")) != _digest(record):
            raise UnusableFolderError(f"{out}: already holds another model. Choose another --out.")
        return finished

    words = settings.architecture.source_words
    examples = [tokenise(example, words) for example in training]
    held_out = [tokenise(example, words) for example in validation]
    model = continued(start, examples, settings) if start else _new_model(examples, settings)
    articles = [example.article for example in training] if settings.exercise_epochs else []
    exercises = Exercises(articles, model.architecture, model.vocabulary)
    out.mkdir(parents=True, exist_ok=True)
    progress = optimise(
        model,
        list(plan(exercises, _dataset(examples, model.vocabulary), settings)),
        _dataset(held_out, model.vocabulary),
        settings,
        checkpoint=out / CHECKPOINT,
        fingerprint=_digest(record),
        report=report,
    )
    if not all(weights.half().isfinite().all() for weights in model.parameters()):
        (out / CHECKPOINT).unlink(missing_ok=True)
        raise InputError("The training diverged, so no model was written. Try another seed.")
    scores: dict[str, object] = {"valid_loss": progress.valid_losses}
    if start and (respelt := respelt_parent(start, model, validation)):
        model, scores["kept_parents_weights"] = respelt, True
    details: dict[str, object] = {"training": record, "scores": scores}
    if (inherited := learnt_by(parent.description) if parent else frozenset()) is not None:
        learnt = fingerprints(example.article.body for example in (*training, *validation))
        details["fingerprints"] = sorted(inherited.union(learnt))
    files = to_files(model, details)
    write_folder(files, out)
    (out / CHECKPOINT).unlink(missing_ok=True)
    return files


def _new_model(examples: Sequence[Tokenised], settings: Settings) -> PointerGenerator:
    vocabulary = build_vocabulary(
        pairs_in(examples), least_seen=settings.least_seen, most_generated=settings.most_generated
    )
    architecture = replace(settings.architecture, longest=longest_in(examples))
    torch.manual_seed(settings.seed)
    return PointerGenerator(architecture, vocabulary).to(best_device())


def _dataset(examples: Sequence[Tokenised], vocabulary: Vocabulary) -> Dataset:
    return Dataset([in_house_words(one, vocabulary.house_words) for one in examples], vocabulary)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
