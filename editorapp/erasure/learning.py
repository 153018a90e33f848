"""Erasing articles from archives, retrainings and trials of models."""

import shutil
from functools import partial

from django.db import transaction
from django.db.models import F

from editorapp.desk.models import Summary
from editorapp.erasure.targets import Targets
from editorapp.learning import checkpoints
from editorapp.learning.models import Archive, ArchivedArticle, ModelTrial, Run
from editorapp.learning.trial_articles import TrialArticle
from summarizer.models.fingerprints import fingerprint


def erase(targets: Targets) -> None:
    was_archived = _erase_from_archives(targets)
    if was_archived or Summary.objects.filter(article__in=targets.ids).exists():
        _restart_runs()
    _erase_from_verdicts(targets)
    _erase_trials(targets)


def _erase_from_archives(targets: Targets) -> bool:
    rows = list(ArchivedArticle.objects.filter(fingerprint__in=targets.fingerprints))
    for row in rows:
        Archive.objects.filter(pk=row.archive_id).update(
            articles=F("articles") - 1, summaries=F("summaries") - len(row.summaries)
        )
        row.delete()
    return bool(rows)


def _restart_runs() -> None:
    """Have unfinished retrainings begin again, since they may have read the texts."""
    for run in Run.objects.unfinished():
        run.requeue()
        folder = checkpoints.folder_of(run)
        transaction.on_commit(partial(shutil.rmtree, folder, ignore_errors=True))


def _erase_from_verdicts(targets: Targets) -> None:
    for pk, verdict in Run.objects.values_list("pk", "verdict"):
        samples = [
            sample
            for sample in verdict.get("samples", [])
            if fingerprint(sample["opening"]) not in targets.fingerprints
            and not targets.mentions.are_in(sample["opening"])
        ]
        house_words = [
            [form, word, *rest]
            for form, word, *rest in verdict.get("house_words", [])
            if not any(word in text for text in targets.texts)
        ]
        kept = {"samples": samples, "house_words": house_words}
        if changed := {name: rows for name, rows in kept.items() if rows != verdict.get(name, [])}:
            Run.objects.filter(pk=pk).update(verdict=verdict | changed)


def _erase_trials(targets: Targets) -> None:
    for trial in ModelTrial.objects.running():  # Until it ends, nothing tells what it has chosen.
        trial.requeue()
    for pk, articles in ModelTrial.objects.values_list("pk", "articles"):
        if any(TrialArticle(*one).revision_id in targets.revision_ids for one in articles):
            ModelTrial.objects.filter(pk=pk).delete()
