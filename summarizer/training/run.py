"""From examples to a finished model folder."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch

from summarizer.corpus import Example
from summarizer.device import best_device
from summarizer.errors import InputError
from summarizer.models.architecture import Kind
from summarizer.models.features import lengths
from summarizer.models.fingerprints import fingerprints, learnt_by
from summarizer.models.folder import MANIFEST, ModelFiles, read_folder, write_folder
from summarizer.models.kinds import build
from summarizer.models.network import Network
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.storage import from_files, to_files
from summarizer.models.vocabulary import Vocabulary, build_vocabulary, whole_vocabulary
from summarizer.text.language import Language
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
from summarizer.training.plan import EXERCISES, plan
from summarizer.training.settings import Objective, Settings


def train(
    training: Sequence[Example],
    validation: Sequence[Example],
    out: Path,
    settings: Settings,
    report: Callable[[Report], None] = lambda _: None,
    parent: ModelFiles | None = None,
    after: ModelFiles | None = None,
) -> ModelFiles:
    """Trains a model into `out`. The same call resumes the run, or returns it if finished.

    With a `parent`, it continues from that model, whatever the settings' architecture.
    `after` is this run's model as MLE left it, so that several objectives can share that stage.
    """
    start = _parent_model(parent) if parent else None
    if start:
        language = start.vocabulary.language
        settings = replace(settings, architecture=start.architecture, language=language)
    _check(settings, training)
    record = {
        "settings": settings.recorded(),
        "train": {"articles": len(training), "sha256": _checksum(training)},
        "valid": {"articles": len(validation), "sha256": _checksum(validation)},
        **({"parent": parent.checksum} if parent else {}),
        **({"after": after.checksum} if after else {}),
    }
    if out.is_file():
        raise InputError(f"{out}: is a file. Give --out a folder.")
    if (out / MANIFEST).exists():
        finished = read_folder(out)
        if _digest(finished.description.get("training")) != _digest(record):
            raise UnusableFolderError(f"{out}: already holds another model. Choose another --out.")
        return finished

    words = settings.architecture.source_words
    examples = [tokenise(example, words, settings.language) for example in training]
    held_out = [tokenise(example, words, settings.language) for example in validation]
    model = continued(start, examples, settings) if start else _new_model(examples, settings)
    articles = [example.article for example in training] if settings.exercise_epochs else []
    exercises = Exercises(articles, model.architecture, model.vocabulary)
    steps = list(plan(exercises, _dataset(examples, model.vocabulary), settings))
    if after:
        model.load_state_dict(from_files(after, model.device).state_dict())
        steps = [step for step in steps if step.stage not in (EXERCISES, Objective.MLE)]
    out.mkdir(parents=True, exist_ok=True)
    progress = optimise(
        model,
        steps,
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
    if (
        start
        and isinstance(model, PointerGenerator)
        and (respelt := respelt_parent(start, model, validation))
    ):
        model, scores["kept_parents_weights"] = respelt, True
    details: dict[str, object] = {"training": record, "scores": scores}
    if (inherited := learnt_by(parent.description) if parent else frozenset()) is not None:
        learnt = fingerprints(example.article.body for example in (*training, *validation))
        details["fingerprints"] = sorted(inherited.union(learnt))
    files = to_files(model, details)
    write_folder(files, out)
    (out / CHECKPOINT).unlink(missing_ok=True)
    return files


def _parent_model(files: ModelFiles) -> PointerGenerator:
    model = from_files(files, best_device())
    if not isinstance(model, PointerGenerator):
        raise files.error(MANIFEST, "the papers' networks cannot be continued from. Train afresh.")
    return model


def _check(settings: Settings, training: Sequence[Example]) -> None:
    if settings.architecture.kind != Kind.PG:
        return
    if settings.objective == Objective.GOLC:
        raise InputError("GOLC needs a network that is told a length. Use the preset pg-lenemb.")
    if any(len(example.references) > 1 for example in training):
        raise InputError("This network cannot be told a length. Choose one with --limit.")


def _new_model(examples: Sequence[Tokenised], settings: Settings) -> Network:
    architecture = replace(settings.architecture, longest=longest_in(examples))
    vocabulary = (build_vocabulary if architecture.kind == Kind.TRAIL else whole_vocabulary)(
        pairs_in(examples),
        least_seen=settings.least_seen,
        most_generated=settings.most_generated,
        language=settings.language,
    )
    targets = [target for example in examples for target in example.targets]
    if architecture.kind == Kind.LC:
        sizes = [size for target in targets for size in lengths(target.words)]
        architecture = replace(architecture, word_length=round(sum(sizes) / len(sizes), 2))
    if settings.language == Language.ENGLISH and len({target.form for target in targets}) == 1:
        architecture = replace(architecture, only_form=targets[0].form.value)
    torch.manual_seed(settings.seed)
    return build(architecture, vocabulary).to(best_device())


def _dataset(examples: Sequence[Tokenised], vocabulary: Vocabulary) -> Dataset:
    return Dataset([in_house_words(one, vocabulary.house_words) for one in examples], vocabulary)


def _checksum(examples: Sequence[Example]) -> str:
    """Stored folders were matched to their data without the limits, so those stay out."""
    rows = [{"article": e.article, "references": [r[:2] for r in e.references]} for e in examples]
    return _digest(rows)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
