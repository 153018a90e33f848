"""Making the drafts that jobs ask for. It imports torch, so it is for workers only."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from editorapp.drafting import verifiers
from editorapp.drafting.drafters import ChosenModel, drafter_for, load_model
from editorapp.drafting.jobs import BATCH_SIZE, claim_batch, store_drafts
from editorapp.drafting.models import Draft, DraftJob, Recipe
from editorapp.drafting.orders import VERIFY_TASK
from editorapp.drafting.outcomes import draft_or_fail, provenance
from editorapp.drafting.reasons import BASE_UNAVAILABLE
from editorapp.drafting.server_batches import ask_server, choose_again
from editorapp.drafting.versions import NoModelError
from editorapp.jobs.models import JobState
from editorapp.jobs.running import run_batch
from summarizer.decoding.drafter import Drafter
from summarizer.device import batch_size, best_device, works_in_bulk
from summarizer.models.pretrained import BaseUnavailableError
from summarizer.verifier.verdicts import Assessor

_BATCH_SECONDS = 3
"""A larger batch than usual should take no longer than this, since breaking news waits for it."""
_VERIFIED_ON_A_GPU = 16
"""Articles. More would keep the head of the queue waiting."""
_next_size = BATCH_SIZE


def draft_next_batch(revision_id: int | None = None) -> bool:
    """Claim a batch of jobs, make and store their drafts, and tell whether there was one.

    While a backlog lasts, a GPU's batches grow to what it can hold, and can draft in good time.
    """
    global _next_size
    start, claimed = time.monotonic(), claim_batch(revision_id, _next_size)
    make = partial(make_drafts, is_awaited=revision_id is not None)
    had_work = run_batch(claimed, lambda jobs: store_drafts(make(jobs)))
    in_good_time = int(len(claimed) * _BATCH_SECONDS / max(time.monotonic() - start, 0.001))
    _next_size = max(BATCH_SIZE, min(2 * len(claimed), in_good_time, batch_size(best_device())))
    if had_work and verifiers.ready():
        VERIFY_TASK.send()
    return had_work


def articles_to_verify() -> int:
    """Return how many articles the verifier's worker takes at once."""
    return _VERIFIED_ON_A_GPU if works_in_bulk(best_device()) else 1


def make_drafts(
    jobs: Sequence[DraftJob],
    verifier_id: int | None = None,
    verifier: Assessor | None = None,
    *,
    is_awaited: bool = False,
) -> dict[DraftJob, Draft]:
    """Return the unsaved drafts. A job that can get none is failed, with the reason."""
    drafts: dict[DraftJob, Draft] = {}
    for_servers: dict[tuple[ChosenModel, Recipe | None], list[DraftJob]] = defaultdict(list)
    for group in _group_alike(jobs):
        try:
            model = _model_for(group[0][0])
            if drafter_for(model.version_id).is_remote:
                for_servers[model, group[0][0].recipe] += chain(*group)
            else:
                drafts.update(_draft_group(group, model, verifier))
        except NoModelError as error:  # Another attempt would find none either.
            for job in chain(*group):
                job.fail(str(error))
        except BaseUnavailableError:  # Nothing may stand in for a study's model.
            for job in chain(*group):
                job.finish(JobState.FAILED, error=BASE_UNAVAILABLE, attempts=job.max_attempts)
    for (model, recipe), alike in for_servers.items():
        if verifier and not recipe:
            drafts.update(choose_again(alike, model, verifier))
        else:
            drafts.update(ask_server(alike, model, verifier, is_awaited=is_awaited))
    for draft in drafts.values():
        draft.verifier_id = verifier_id
    return drafts


def _group_alike(jobs: Sequence[DraftJob]) -> list[list[list[DraftJob]]]:
    """Group the articles that want the same slots from one model. An article is a list of jobs."""
    by_article: dict[object, list[DraftJob]] = defaultdict(list)
    for job in sorted(jobs, key=lambda job: job.slot_id):
        model = job.recipe_id or (job.slot.language, job.slot.model_version_id)
        by_article[job.revision_id, model].append(job)
    groups: dict[object, list[list[DraftJob]]] = defaultdict(list)
    for article_jobs in by_article.values():
        slot_ids = tuple(job.slot_id for job in article_jobs)
        groups[article_jobs[0].recipe_id, slot_ids].append(article_jobs)
    return list(groups.values())


def _model_for(job: DraftJob) -> ChosenModel:
    if job.recipe:
        return ChosenModel(job.recipe.model_version_id)
    return load_model(job.slot.language, job.slot_id)


def _draft_group(
    group: Sequence[Sequence[DraftJob]], model: ChosenModel, verifier: Assessor | None
) -> Iterator[tuple[DraftJob, Draft]]:
    if model.stands_in_for and verifier:
        group = [jobs for article_jobs in group if (jobs := _unless_drafted(article_jobs, model))]
        if not group:
            return
    record = provenance(model)
    backend = drafter_for(model.version_id).backend
    articles = [article_jobs[0].revision.content for article_jobs in group]
    constraints = [job.constraints for job in group[0]]
    outcomes = Drafter(backend, verifier).draft_each(articles, constraints)
    for job, outcome in zip(chain(*group), chain(*outcomes), strict=True):
        if draft := draft_or_fail(job, outcome, model.version_id, backend.decoding, record):
            yield job, draft


def _unless_drafted(jobs: Sequence[DraftJob], model: ChosenModel) -> list[DraftJob]:
    """End the jobs whose draft is by the slot's own model, which a stand-in must not replace."""
    drafts = Draft.objects.offered().filter(
        revision=jobs[0].revision_id, model_version=model.stands_in_for
    )
    drafted = set(drafts.values_list("slot", flat=True))
    for job in jobs:
        if job.slot_id in drafted:
            job.finish()
    return [job for job in jobs if job.slot_id not in drafted]
