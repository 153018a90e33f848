"""Which draft jobs a worker takes next, and storing the drafts that it makes."""

from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial

from django.db import transaction
from django.db.models import F, Max, Q, prefetch_related_objects

from editorapp.core.locks import lock_names, lock_rows
from editorapp.drafting.models import Draft, DraftJob, ModelVersion, Recipe, Slot
from editorapp.drafting.servers import settings_of
from editorapp.drafting.versions import NoModelError, version_id_for
from editorapp.jobs.models import JobQuerySet, JobState
from summarizer.errors import InputError
from summarizer.models.folder import SERVED

BATCH_SIZE = 32
"""The jobs that are claimed at once, unless the worker asks for more."""
_SLOW_BATCH_SHARE = 8
"""A slow model's batches are this many times smaller, since other slots wait for each."""


def claim_batch(revision_id: int | None = None, size: int = BATCH_SIZE) -> list[DraftJob]:
    """Claim one revision's jobs, or else a batch with the newest article first, as in the queue.

    Between the desk's drafts and a study's, the later order goes first. So breaking news does not
    wait for a large study, nor a study for yesterday's import. Slow models come after all others.
    """
    waiting = DraftJob.objects.waiting().filter(kind=DraftJob.Kind.DRAFT)
    claim_quick = partial(_claim, size=size)
    if slow := list(ModelVersion.objects.slow().values_list("pk", flat=True)):
        quick = _claim_next(waiting.exclude(_needs(slow)), revision_id, claim_quick)
        claim_slow = partial(_claim_slow, size=size // _SLOW_BATCH_SHARE)
        return quick or _claim_next(waiting.filter(_needs(slow)), revision_id, claim_slow)
    return _claim_next(waiting, revision_id, claim_quick)


def _needs(version_ids: Collection[int]) -> Q:
    """Match the jobs that one of these models is to do."""
    defaults = ModelVersion.objects.filter(pk__in=version_ids, is_current=True).values("language")
    slots = Slot.objects.filter(
        Q(model_version__in=version_ids) | Q(model_version=None, language__in=defaults)
    )
    recipes = Recipe.objects.filter(model_version__in=version_ids)
    return Q(recipe=None, slot__in=slots) | Q(recipe__in=recipes)


def _claim_next(
    waiting: JobQuerySet[DraftJob],
    revision_id: int | None,
    claim: Callable[[JobQuerySet[DraftJob]], list[DraftJob]],
) -> list[DraftJob]:
    # Both orders follow the index, so a backlog does not slow this.
    for_desk = waiting.filter(recipe=None).order_by("-recipe", "-revision_id", "slot_id")
    if revision_id is not None:
        return claim(for_desk.filter(revision=revision_id))
    for_studies = waiting.filter(recipe__gt=0).order_by("recipe", "revision_id", "slot_id")
    last_study_job = for_studies.aggregate(last=Max("pk"))["last"]
    if last_study_job and not for_desk.filter(pk__gt=last_study_job).exists():
        return claim(for_studies) or claim(for_desk)
    return claim(for_desk) or claim(for_studies)


def _claim_slow(waiting: JobQuerySet[DraftJob], size: int) -> list[DraftJob]:
    """Claim for the first job's model. A server gets as many jobs as it takes at a time."""
    if (first := waiting.select_related("slot", "recipe").first()) is None:
        return []
    version_id = first.recipe.model_version_id if first.recipe else None
    with suppress(NoModelError, InputError):  # The worker deals with a missing or damaged model.
        version_id = version_id or version_id_for(first.slot)
        waiting = waiting.filter(_needs([version_id]))
        if ModelVersion.objects.filter(pk=version_id, kind=SERVED).exists():
            size = settings_of(version_id).concurrency
    return _claim(waiting, size)


def claim_verification(articles: int = 1) -> list[DraftJob]:
    """Claim some articles' jobs for the verifier: the desk's, and then a study's."""
    waiting = DraftJob.objects.waiting().filter(kind=DraftJob.Kind.VERIFY)
    first = waiting.order_by(F("recipe").asc(nulls_first=True), "pk").first()
    if first is None:
        return []
    alike = waiting.filter(recipe=first.recipe_id)
    following = alike.order_by("pk").values_list("revision", flat=True)[: articles * BATCH_SIZE]
    revision_ids = list(dict.fromkeys(following))[:articles]
    chosen = alike.filter(revision__in=revision_ids).order_by("revision_id", "slot_id")
    return _claim(chosen, articles * BATCH_SIZE)


def _claim(waiting: JobQuerySet[DraftJob], size: int) -> list[DraftJob]:
    """Claim a batch. A job that has failed before runs alone, so it cannot take others down."""
    is_retry = waiting.values_list("attempts", flat=True).first()
    claimed = waiting.claim() if is_retry else waiting.filter(attempts=0).claim(size)
    prefetch_related_objects(claimed, "revision", "slot", "recipe")
    return claimed


@transaction.atomic
def store_drafts(drafts: dict[DraftJob, Draft]) -> None:
    """Finish jobs of one claim. The desk's drafts become current; a study's stay with their job."""
    if not drafts:
        return
    lock_names(f"drafts of {job.revision_id}" for job in drafts)
    rejected = set(ModelVersion.objects.rejected().values_list("pk", flat=True))
    for job, draft in drafts.items():
        if job.recipe_id is None and draft.model_version_id in rejected:  # While it was drafting.
            job.requeue()
    leased = DraftJob.objects.still_leased(list(drafts))
    leased_ids = set(lock_rows(leased).values_list("pk", flat=True))
    leased.end(JobState.DONE)
    jobs = [job for job in drafts if job.pk in leased_ids]
    replaced = defaultdict(list)
    for job in jobs:
        job.draft = drafts[job]
        job.draft.is_current = job.recipe_id is None
        if job.draft.is_current:
            replaced[job.slot_id].append(job.revision_id)
    for slot_id, revision_ids in replaced.items():
        Draft.objects.filter(revision__in=revision_ids, slot=slot_id).update(is_current=False)
        # Whatever a verifier made of the draft before no longer holds.
        outdated = DraftJob.objects.filter(kind=DraftJob.Kind.VERIFY, recipe=None, slot=slot_id)
        outdated.filter(revision__in=revision_ids).delete()
    Draft.objects.bulk_create(drafts[job] for job in jobs)
    DraftJob.objects.bulk_update([job for job in jobs if job.recipe_id], ["draft"])
