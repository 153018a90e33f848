"""Asking for a retraining, beginning it, and cancelling it. A run retrains one model."""

from datetime import UTC, datetime

from django.contrib.auth.models import User
from django.db.models import Q, Sum
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from editorapp.core.locks import exclusive
from editorapp.core.refusal import RefusalError
from editorapp.drafting.models import ModelVersion
from editorapp.drafting.versions import (
    MODELS_LOCK,
    NoModelError,
    current_version_id,
    is_told_a_length,
    slots_of,
)
from editorapp.jobs.models import JobQuerySet, Worker
from editorapp.jobs.queues import Queue, Task
from editorapp.learning.dataset import archives_for, usable_summaries
from editorapp.learning.models import Run
from summarizer.models.folder import SERVED
from summarizer.text.language import Language

TRAIN_TASK = Task("tanzaku.train", Queue.TRAIN)
MAX_COUNTED = 10_000
_NOT_IN_USE = gettext_noop("Its model is no longer in use.")


def retrainable() -> list[ModelVersion]:
    """Return the models that draft for an active slot and can be trained here, with GOLC."""
    versions = ModelVersion.objects.in_use().exclude(kind=SERVED).without_files()
    in_order = versions.order_by("-language", "-is_current", "pk")
    return [
        version
        for version in in_order
        if slots_of(version).exists() and is_told_a_length(version.checksum)
    ]


def runs_of(version: ModelVersion) -> JobQuerySet[Run]:
    """Return the runs from and to a model, and for a default those of the defaults before it."""
    own = Q(parent=version) | Q(candidate=version)
    if version.is_current:
        defaults = ModelVersion.objects.filter(language=version.language, slots=None)
        own |= Q(parent__in=defaults.exclude(served_at=None))
        if version.language == Language.JAPANESE:  # An earlier release set the parent later.
            own |= Q(parent=None)
    return Run.objects.filter(own)


def count_new_summaries(version: ModelVersion, enough: int = MAX_COUNTED) -> int:
    """Count those that have come since its last run that reached the gate, up to `enough`."""
    judged = runs_of(version).exclude(candidate=None).order_by("created_at")
    since = judged.values_list("created_at", flat=True).last() or datetime.fromtimestamp(0, UTC)
    archives = archives_for(version).filter(added_at__gt=since)
    archived = archives.aggregate(n=Sum("summaries"))["n"] or 0
    published = usable_summaries(version).filter(published_at__gt=since)[:enough].count()
    return min(enough, published + int(archived))


@exclusive(MODELS_LOCK)
def request(admin: User | None, version_id: int | None = None) -> None:
    """Order a retraining of this model, or else of each that has something to learn from."""
    chosen = [version for version in retrainable() if version_id in (None, version.pk)]
    if version_id and not chosen:
        raise RefusalError(_("That model is not in use, or cannot be retrained."))
    idle = [version for version in chosen if not is_under_way(version)]
    ready = [v for v in idle if usable_summaries(v).exists() or archives_for(v).exists()]
    if not ready and idle != chosen:
        raise RefusalError(_("A retraining is already under way."))
    if not ready:
        raise RefusalError(_("There is nothing to learn from: no summary, and no archive."))
    for version in ready:
        Run.objects.create(requested_by=admin, parent=version)
    TRAIN_TASK.send()


def is_under_way(version: ModelVersion) -> bool:
    return runs_of(version).unfinished().exists()


def running() -> Run | None:
    """Return the retraining that keeps the train worker from downloads and trials."""
    return Run.objects.running().order_by("pk").first()


def cancel(run: Run) -> None:
    """Cancel the run. Its worker notices within a few seconds."""
    if not Run.objects.unfinished().filter(pk=run.pk).end(Run.State.CANCELLED):
        raise RefusalError(_("That retraining has already ended."))


@exclusive(MODELS_LOCK)
def begin(run: Run) -> ModelVersion:
    """Record a claimed run's device and parent. A replaced default gives way to the new one."""
    device = Worker.objects.filter(name=run.worker).values_list("device", flat=True).first()
    versions = ModelVersion.objects.without_files()
    parent = versions.get(pk=run.parent_id or current_version_id(Language.JAPANESE))
    if parent.served_at and not slots_of(parent).exists():
        parent = versions.get(pk=current_version_id(parent.language))
    if parent.kind == SERVED or not versions.in_use().filter(pk=parent.pk).exists():
        raise NoModelError(_NOT_IN_USE)
    run.parent_id = parent.pk
    run.save_progress(parent=parent.pk, device=device or "", stage=Run.Stage.GATHERING)
    return parent
