"""Running a retraining. It imports torch, so it is for workers only."""

import logging
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from django.utils.translation import gettext_noop

from editorapp.drafting import verifiers, versions
from editorapp.drafting.models import ModelVersion
from editorapp.drafting.remote_verifier import NoAnswerError, RemoteVerifier
from editorapp.learning import checkpoints, promotion, runs, verdicts
from editorapp.learning.dataset import Dataset, build_dataset
from editorapp.learning.models import Run
from editorapp.learning.progress import Progress
from summarizer.device import free_memory
from summarizer.errors import InputError
from summarizer.evaluation.cases import examples_of, is_about
from summarizer.evaluation.gate import MIN_ARTICLES, judge
from summarizer.models.folder import ModelFiles
from summarizer.models.pretrained import BaseUnavailableError
from summarizer.text.language import Language
from summarizer.training.attempts import evaluate, with_verdicts
from summarizer.training.checkpoint import UnusableFolderError
from summarizer.training.loop import Report
from summarizer.training.presets import retraining_preset
from summarizer.training.run import train

_TOO_FEW = gettext_noop(
    "There is too little to check a new model with. About 50 articles need a summary that was "
    "changed from its draft, or that comes from an archive."
)
_NO_BASE = gettext_noop("The training worker cannot get or run the model’s base. Its log says why.")
_TRAINING_ERRORS = (
    gettext_noop("The training diverged, so no model was written. Try another seed."),
    gettext_noop("The device has too little free memory to train on one article."),
    gettext_noop("A model on a server cannot be trained here."),
    gettext_noop("GOLC needs a network that is told a length. Use the preset pg-lenemb."),
    gettext_noop("This network cannot be told a length. Choose one with --limit."),
)
"""What the summarizer's training can end with. They are listed here for the catalogue."""

logger = logging.getLogger(__name__)


def retrain(run: Run) -> None:
    """Train a candidate and put it to the gate. A checkpoint lets a second attempt here resume."""
    checkpoints.delete_ended()
    try:
        _train_and_judge(run, runs.begin(run), checkpoints.folder_of(run), Progress(run))
    except BaseUnavailableError as error:
        logger.warning("A model cannot be retrained on this machine: %s", error)
        run.fail(_NO_BASE)
    except (InputError, versions.NoModelError) as error:
        run.fail(str(error))
    finally:
        free_memory()
        checkpoints.delete_ended()


def _train_and_judge(run: Run, version: ModelVersion, folder: Path, progress: Progress) -> None:
    dataset = build_dataset(version, run.created_at, seed=run.pk)
    run.save_progress(counts=dataset.counts)
    cases = dataset.held_out
    checkable = {case.article for case in cases if not case.is_machine_text}
    if not dataset.training or len(checkable) < MIN_ARTICLES:
        raise InputError(_TOO_FEW)
    parent = _parent_files(version)
    try:
        candidate = _train(dataset, parent, folder, run.pk, progress)
    except UnusableFolderError:  # The data or the parent has changed since the last attempt.
        shutil.rmtree(folder)
        candidate = _train(dataset, parent, folder, run.pk, progress)
    report = partial(progress.advance, Run.Stage.CHECKING)
    attempts = evaluate([parent, candidate], cases, report)
    needs_admin = False
    if version.language == Language.JAPANESE and (verifier_id := verifiers.ready()):
        verifier = RemoteVerifier(verifier_id, is_urgent=False)
        try:
            attempts = with_verdicts(verifier, cases, attempts, report)
        except NoAnswerError:  # The run's page then says that meaning was not checked.
            needs_admin = True
    before, after = attempts
    verdict = verdicts.to_json(judge(cases, before, after), cases, before, after, candidate)
    promotion.finish_run(run, candidate, verdict, needs_admin=needs_admin)


def _parent_files(version: ModelVersion) -> ModelFiles:
    try:
        return versions.files_of(version.pk)
    except InputError as error:
        versions.mark_damaged(version.pk, str(error))
        raise


def _train(
    dataset: Dataset, parent: ModelFiles, folder: Path, seed: int, progress: Progress
) -> ModelFiles:
    def report(step: Report) -> None:
        progress.step(step.stage, step.done, step.total, step.loss, step.valid_loss)

    # They choose between the old weights and the new, so the model's own text must not vote.
    by_people = [case for case in dataset.held_out if not case.is_machine_text]
    scored = [case for case in by_people if is_about(case.text, case.article, case.language)]
    training = examples_of(dataset.training)
    held_out = examples_of(scored or by_people)
    settings = replace(retraining_preset(parent), seed=seed)
    return train(training, held_out, folder, settings, report, parent)
