"""Ordering drafts. An order is a `DraftJob`, and ordering twice does no harm."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from editorapp.articles.models import Revision
from editorapp.drafting import languages
from editorapp.drafting.models import Draft, DraftJob, Recipe, Slot
from editorapp.jobs.models import JobQuerySet, JobState
from editorapp.jobs.queues import Queue, Task

DRAFT_TASK = Task("tanzaku.draft", Queue.DRAFT)
DRAFT_NOW_TASK = Task(DRAFT_TASK.name, Queue.HELP)
VERIFY_TASK = Task("tanzaku.verify", Queue.VERIFY)


def order_for_new(revisions: Sequence[Revision], **signal: Any) -> None:
    """Order the desk's drafts of revisions that are being stored, in the same transaction."""
    slots = languages.active_slots()
    jobs = [
        DraftJob(revision_id=revision.pk, slot_id=slot.pk, created_at=revision.received_at)
        for revision in revisions
        for slot in slots
        if slot.language == revision.language
    ]
    DraftJob.objects.bulk_create(jobs, ignore_conflicts=True)  # Which also spares reading the ids.


def wake_drafter(**signal: Any) -> None:
    DRAFT_TASK.send()


def order_now(revision: Revision, slots: Collection[Slot]) -> None:
    """Put the drafts of an article that an editor has opened before all others."""
    for slot in Slot.objects.filter(is_active=True, pk__in=[slot.pk for slot in slots]):
        _order_if_missing(Revision.objects.filter(pk=revision.pk), slot)
    DRAFT_NOW_TASK.send(revision.pk)


def order_missing(revision_ids: Collection[int]) -> None:
    """Order the drafts that these revisions lack, as for a new slot or after a rollback."""
    revisions = Revision.objects.filter(pk__in=revision_ids)
    for slot in languages.active_slots():
        if _order_if_missing(revisions, slot):
            DRAFT_TASK.send()


def order_again(revision_ids: Collection[int], slots: Collection[Slot]) -> None:
    """Order new drafts for the desk. Each old one stays current until it is replaced."""
    _order(revision_ids, slots)
    jobs = DraftJob.objects.filter(kind=DraftJob.Kind.DRAFT, recipe=None)
    jobs = jobs.filter(revision__in=revision_ids, slot__in=slots)
    jobs.running().end(JobState.DONE)  # Or the model that had begun would have the last word.
    retry(jobs)


def order_for_study(
    revision_ids: Collection[int], slots: Sequence[Slot], recipes: Iterable[Recipe]
) -> None:
    """Order each recipe's drafts, unless they exist. A job that crashed gets new attempts."""
    for recipe in recipes:
        kind = DraftJob.Kind.VERIFY if recipe.verifier_id else DraftJob.Kind.DRAFT
        for slot in slots:
            jobs = DraftJob.objects.filter(recipe=recipe, slot=slot, revision__in=revision_ids)
            jobs.filter(state=JobState.FAILED, attempts__gte=DraftJob.max_attempts).retry()
            missing = set(revision_ids) - set(jobs.values_list("revision", flat=True))
            _order(sorted(missing), [slot], kind=kind, recipe=recipe)
    DRAFT_TASK.send()


def failed_jobs() -> JobQuerySet[DraftJob]:
    """Return the jobs of drafts that the desk still lacks, and a study's that crashed."""
    for_desk = Q(recipe=None, revision__is_current=True, slot__is_active=True)
    for_desk &= Q(slot__language=F("revision__language"))
    crashed = Q(recipe__isnull=False, attempts__gte=DraftJob.max_attempts)
    return DraftJob.objects.filter(for_desk | crashed, state=JobState.FAILED)


def retry(jobs: JobQuerySet[DraftJob]) -> int:
    count = jobs.retry()
    DRAFT_TASK.send()
    return count


def _order_if_missing(revisions: QuerySet[Revision], slot: Slot) -> bool:
    """Order a draft where none is on offer, under way or failed, and tell whether any was."""
    jobs = DraftJob.objects.filter(kind=DraftJob.Kind.DRAFT, recipe=None, slot=slot)
    ordered = jobs.filter(revision=OuterRef("pk")).exclude(state=JobState.DONE)
    offered = Draft.objects.offered().filter(revision=OuterRef("pk"), slot=slot)
    missing = revisions.filter(~Exists(offered), ~Exists(ordered), language=slot.language)
    if revision_ids := list(missing.values_list("pk", flat=True)):
        _order(revision_ids, [slot])
        jobs.filter(revision__in=revision_ids).retry()
    return bool(revision_ids)


def _order(revision_ids: Collection[int], slots: Iterable[Slot], **fields: Any) -> None:
    jobs = [DraftJob(revision_id=pk, slot=slot, **fields) for slot in slots for pk in revision_ids]
    DraftJob.objects.bulk_create(jobs, ignore_conflicts=True)
