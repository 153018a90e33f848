"""The life of a drafting job. Every change is conditional, so a repeated message does no harm."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from editorapp import rows
from editorapp.articles.intake import Added
from editorapp.articles.models import Revision
from editorapp.drafting import languages
from editorapp.drafting.models import HELP_QUEUE, Draft, Job, Recipe, Slot, Worker
from editorapp.drafting.waking import wake
from editorapp.prepared import Prepared

TASK, VERIFY_TASK = "tanzaku.draft", "tanzaku.verify"
MAX_ATTEMPTS = 3
_BATCH = 32
_MAX_MISSING = 1000


def add_jobs(texts: Sequence[Added], **_: Any) -> None:
    slots = {code: languages.slots_for(code) for code in {text.language for text in texts}}
    wanted = [(text.revision_id, slot.pk) for text in texts for slot in slots[text.language]]
    rows.insert(Job, ["revision", "slot"], wanted)


def send_for_worker(**_: Any) -> None:
    wake(TASK)


def request_drafts(revisions: Sequence[Revision]) -> None:
    _add_missing(revisions)
    wake(TASK)


def hurry(revision: Revision, shown: Collection[Slot]) -> None:
    """An editor has opened this article, so its drafts go before all others.

    A slot that is `shown` gets a draft or a reason, even if it is of another language.
    """
    if not {slot.pk for slot in shown} <= {job.slot_id for job in jobs_for(revision.pk)}:
        _add_missing([revision], shown)
    wake(TASK, revision.pk, queue=HELP_QUEUE)


@Prepared
def jobs_for(revision_id: int) -> QuerySet[Job]:
    return Job.objects.filter(revision=revision_id, recipe=None).only("slot", "state", "error")


@Prepared
def current_drafts(revision_id: int) -> QuerySet[Draft]:
    return Draft.objects.filter(revision=revision_id, is_current=True).only("slot", "text")


def order_drafts(
    revision_ids: Collection[int], slots: Sequence[Slot], recipes: Iterable[Recipe]
) -> None:
    """Drafts that exist are not made again, but a job that crashed gets new attempts."""
    for recipe in recipes:
        for slot in slots:
            jobs = Job.objects.filter(recipe=recipe, slot=slot)
            repeat(jobs.filter(state=Job.State.FAILED, attempts__gte=MAX_ATTEMPTS))
            kind = Job.Kind.VERIFY if recipe.verifier_id else Job.Kind.DRAFT
            missing = set(revision_ids) - set(jobs.values_list("revision", flat=True))
            Job.objects.bulk_create(
                [
                    Job(kind=kind, revision_id=pk, slot=slot, recipe=recipe)
                    for pk in sorted(missing)
                ],
                ignore_conflicts=True,
            )
    transaction.on_commit(lambda: wake(TASK))


def _add_missing(revisions: Sequence[Revision], also: Collection[Slot] = ()) -> None:
    slots = list(Slot.objects.filter(is_active=True))
    jobs = [
        Job(revision=revision, slot=slot)
        for revision in revisions
        for slot in slots
        if slot in also or slot in languages.slots_for(revision.language, slots)
    ]
    Job.objects.bulk_create(jobs, ignore_conflicts=True)


def claim_jobs(worker: str, revision_id: int | None = None) -> list[Job]:
    """A batch, newest article first, as in the editors' queue.

    Between the desk's drafts and a study's, the later order goes first. So breaking news does not
    wait for a large study, nor a study for yesterday's import.
    """
    waiting = Job.objects.filter(state=Job.State.WAITING, kind=Job.Kind.DRAFT)
    # Both orders follow the index, so a backlog does not slow this.
    for_desk = waiting.filter(recipe=None).order_by("-recipe", "-revision_id", "slot_id")
    if revision_id is not None:
        return _claim(worker, for_desk.filter(revision=revision_id))
    for_studies = waiting.filter(recipe__gt=0).order_by("recipe", "revision_id", "slot_id")
    last_order = for_studies.aggregate(last=Max("pk"))["last"]
    if last_order and not for_desk.filter(pk__gt=last_order).exists():
        return _claim(worker, for_studies) or _claim(worker, for_desk)
    return _claim(worker, for_desk) or _claim(worker, for_studies)


def claim_verification(worker: str) -> list[Job]:
    """Claim one article's jobs: the desk's, and then a study's."""
    waiting = Job.objects.filter(state=Job.State.WAITING, kind=Job.Kind.VERIFY)
    while first := waiting.order_by(F("recipe").asc(nulls_first=True), "pk").first():
        own = waiting.filter(revision=first.revision_id, recipe=first.recipe_id)
        if claimed := _claim(worker, own.order_by("slot_id")):
            return claimed
    return []


def _claim(worker: str, waiting: QuerySet[Job]) -> list[Job]:
    while found := list(waiting.values_list("pk", "attempts")[:_BATCH]):
        # A job that has failed before runs alone, so that it cannot take others down again.
        _, first_attempts = found[0]
        ids = [found[0][0]] if first_attempts else [pk for pk, attempts in found if not attempts]
        # Not `state=WAITING`, which would tempt SQLite to walk the whole backlog in the index.
        taken = (Job.State.RUNNING, Job.State.DONE, Job.State.FAILED)
        free = Job.objects.filter(pk__in=ids).exclude(state__in=taken)
        if free.update(state=Job.State.RUNNING, worker=worker, attempts=F("attempts") + 1):
            claimed = running(worker).filter(pk__in=ids)
            return list(claimed.select_related("revision", "slot", "recipe"))
    return []


def running(worker: str) -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.RUNNING, worker=worker)


@transaction.atomic
def finish(results: Sequence[tuple[Job, Draft]]) -> None:
    """For one worker's jobs. Editors wait while it writes, so it takes a few statements in all."""
    if not results:
        return
    claimed = running(results[0][0].worker).filter(pk__in=[job.pk for job, _ in results])
    ours = set(claimed.values_list("pk", flat=True))
    results = [(job, draft) for job, draft in results if job.pk in ours]
    _end(claimed, Job.State.DONE, "")
    replaced = defaultdict(list)
    for job, draft in results:
        draft.is_current = job.recipe_id is None
        if draft.is_current:
            replaced[job.slot_id].append(job.revision_id)
    for slot_id, revision_ids in replaced.items():
        Draft.objects.filter(revision__in=revision_ids, slot=slot_id).update(is_current=False)
        # Whatever a verifier made of the draft before no longer holds.
        outdated = Job.objects.filter(kind=Job.Kind.VERIFY, recipe=None, slot=slot_id)
        outdated.filter(revision__in=revision_ids).delete()
    Draft.objects.bulk_create(draft for _, draft in results)
    for job, draft in results:
        if job.recipe_id:
            rows.update(job, draft=draft)


def fail(job: Job, reason: str) -> None:
    _end(running(job.worker).filter(pk=job.pk), Job.State.FAILED, reason)


@transaction.atomic
def release(jobs: QuerySet[Job], reason: str) -> None:
    """Puts running jobs back, and gives up on those that have had all their attempts."""
    _end(jobs.filter(attempts__gte=MAX_ATTEMPTS), Job.State.FAILED, reason)
    jobs.update(state=Job.State.WAITING, worker="")


def release_leftovers(worker: str) -> None:
    if running(worker).exists():
        release(running(worker), gettext_noop("The draft could not be stored."))


def failed() -> QuerySet[Job]:
    """Drafts that the desk still lacks, and a study's that crashed."""
    for_desk = Q(recipe=None, revision__is_current=True, slot__is_active=True)
    for_desk &= languages.is_for_its_slot()
    crashed = Q(recipe__isnull=False, attempts__gte=MAX_ATTEMPTS)
    return Job.objects.filter(for_desk | crashed, state=Job.State.FAILED)


def repeat(jobs: QuerySet[Job]) -> int:
    """Gives finished or failed jobs new attempts. A draft stays current until it is replaced."""
    over = jobs.filter(state__in=(Job.State.DONE, Job.State.FAILED))
    number = over.update(state=Job.State.WAITING, attempts=0, worker="", error="", finished_at=None)
    transaction.on_commit(lambda: wake(TASK))
    return number


def release_orphans() -> None:
    orphans = Job.objects.filter(state=Job.State.RUNNING).exclude(
        worker__in=Worker.alive().values("name")
    )
    if orphans.exists():
        release(orphans, gettext_noop("The worker stopped each time it tried this article."))


def sweep() -> None:
    """Recovers from a dead worker or a lost message."""
    release_orphans()
    if Job.objects.filter(state=Job.State.WAITING, kind=Job.Kind.DRAFT).exists():
        wake(TASK)


def request_missing_drafts() -> None:
    """For a slot that is new, or in use again.

    It takes the newest few at a time, which keeps the database free for editors.
    """
    for slot in Slot.objects.filter(is_active=True):
        has_job = Exists(Job.objects.filter(revision=OuterRef("pk"), slot=slot, recipe=None))
        missing = Revision.objects.filter(~has_job, is_current=True).order_by("-pk")
        missing = missing.exclude(languages.belongs_elsewhere(slot.language))
        if newest := list(missing.only("language")[:_MAX_MISSING]):
            request_drafts(newest)


def _end(jobs: QuerySet[Job], state: Job.State, error: str) -> int:
    return jobs.update(state=state, error=error, finished_at=timezone.now())
