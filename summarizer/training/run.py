"""From examples to a finished model folder."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from summarizer.corpus import Example
from summarizer.errors import InputError
from summarizer.models.fingerprints import fingerprints, learnt_by
from summarizer.models.folder import MANIFEST, ModelFiles, read_folder
from summarizer.training.checkpoint import CHECKPOINT, UnusableFolderError
from summarizer.training.loop import Report, optimise
from summarizer.training.plan import plan
from summarizer.training.settings import DENOISING, Objective, Settings
from summarizer.training.trainees import trainee_for
from summarizer.verifier.verdicts import Assessor


def train(
    training: Sequence[Example],
    validation: Sequence[Example],
    out: Path,
    settings: Settings,
    report: Callable[[Report], None] = lambda _: None,
    parent: ModelFiles | None = None,
    after: ModelFiles | None = None,
    verifier: Assessor | None = None,
) -> ModelFiles:
    """Train a model into `out`. The same call resumes the run, or returns it if finished.

    With a `parent`, it continues from that model, whatever the settings' architecture. `after` is
    this run's model as MLE left it, so that several objectives can share that stage. A `verifier`
    adds its verdicts to the cost, as far as `settings.faithfulness` says.
    """
    trainee = trainee_for(parent, settings, training)
    settings = trainee.settings
    record = {
        "settings": trainee.recorded(),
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

    backend = trainee.start(after)
    steps = list(plan(trainee.denoising(), training, settings))
    if after:
        steps = [step for step in steps if step.stage not in (DENOISING, Objective.MLE)]
    out.mkdir(parents=True, exist_ok=True)
    progress = optimise(
        backend,
        steps,
        validation,
        settings,
        checkpoint=out / CHECKPOINT,
        fingerprint=_digest(record),
        report=report,
        verifier=verifier,
    )
    if not all(weights.half().isfinite().all() for weights in backend.module.parameters()):
        (out / CHECKPOINT).unlink(missing_ok=True)
        raise InputError("The training diverged, so no model was written. Try another seed.")
    scores: dict[str, object] = {"valid_loss": progress.valid_losses}
    if simpler := trainee.simpler_model(validation):
        backend = simpler
        scores["kept_parents_weights"] = True
    details: dict[str, object] = {"training": record, "scores": scores}
    if (inherited := learnt_by(parent.description) if parent else frozenset()) is not None:
        learnt = fingerprints(example.article.body for example in (*training, *validation))
        details["fingerprints"] = sorted(inherited.union(learnt))
    files = backend.save(out, details)
    (out / CHECKPOINT).unlink(missing_ok=True)
    return files


def _checksum(examples: Sequence[Example]) -> str:
    """Hash the examples without their limits, as stored folders expect."""
    rows = [
        {"article": e.article, "references": [(r.text, r.form) for r in e.references]}
        for e in examples
    ]
    return _digest(rows)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
