"""Turning jobs into drafts and requests into help. It brings torch, so it is for workers only."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from torch.nn.modules.module import register_module_forward_pre_hook

from editorapp.drafting import help_requests, jobs
from editorapp.drafting.models import Draft, HelpRequest, Job, Recipe, Slot
from editorapp.drafting.versions import current_version_id, files_of, set_aside
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.suggestions import alternatives, shortened
from summarizer.errors import InputError
from summarizer.models.network import Network

_MOST_FALLBACKS = 10

logger = logging.getLogger(__name__)


@lru_cache(maxsize=2)
def drafter_for(version_id: int) -> Drafter:
    try:
        return Drafter.load(files_of(version_id))
    except InputError as error:
        set_aside(version_id, str(error))
        raise


def current_drafter(language: str) -> tuple[int, Drafter]:
    """With its version's id. A damaged version gives way to the one before it."""
    for _ in range(_MOST_FALLBACKS):
        with suppress(InputError):
            return (version_id := current_version_id(language)), drafter_for(version_id)
    return (version_id := current_version_id(language)), drafter_for(version_id)


def give_way_to_help() -> None:
    """From now on, decoding in this process stands still while an editor waits for another's help.

    Low priority is not enough: two busy cores share caches, and slow each other by a quarter.
    """

    def before_step(module: object, _: object) -> None:
        if isinstance(module, Network):
            help_requests.give_way()

    register_module_forward_pre_hook(before_step)


def draft_batch(worker: str, revision_id: int | None = None) -> bool:
    """Claims and drafts one batch. Returns whether there was one."""
    claimed = jobs.claim_jobs(worker, revision_id)
    for slot, recipe in {(job.slot, job.recipe) for job in claimed}:
        batch = [job for job in claimed if (job.slot, job.recipe) == (slot, recipe)]
        try:
            _draft(batch, slot, recipe or _usual_recipe(slot))
        except Exception as error:
            logger.exception("Drafting failed for %d articles", len(batch))
            unfinished = jobs.running(worker).filter(pk__in=[job.pk for job in batch])
            jobs.release(unfinished, f"{type(error).__name__}: {error}")
    return bool(claimed)


def _usual_recipe(slot: Slot) -> Recipe:
    version_id, _ = current_drafter(slot.language)
    return Recipe(model_version_id=version_id, decoding=Recipe.Decoding.CONSTRAINED)


def _draft(batch: Sequence[Job], slot: Slot, recipe: Recipe) -> None:
    version_id, is_free = recipe.model_version_id, recipe.decoding == Recipe.Decoding.FREE
    articles = [job.revision.content for job in batch]
    outcomes = drafter_for(version_id).draft(articles, **vars(recipe.brief(slot)), free=is_free)
    for job, outcome in zip(batch, outcomes, strict=True):
        if outcome.text is None:
            jobs.fail(job, outcome.error)
            continue
        if is_free and slot.brief.fits(outcome.text):
            jobs.fail(job, "The draft did not run over the limit.")
            continue
        draft = Draft(
            revision=job.revision,
            slot=slot,
            model_version_id=version_id,
            settings={
                "decoding": recipe.decoding,
                "limit": slot.limit,
                "rule": slot.rule,
                "budget": outcome.budget,
                "excess": slot.excess(outcome.text),
            },
            text=outcome.text,
        )
        jobs.finish(job, draft)


def answer(request_id: int) -> None:
    if (request := help_requests.take(request_id)) is None:
        return
    try:
        version_id = request.model_version_id or current_drafter(request.slot.language)[0]
        help_requests.finish(request, _suggest(drafter_for(version_id), request), version_id)
    except Exception:
        logger.exception("The request for help failed")
        help_requests.fail(request)


def _suggest(drafter: Drafter, request: HelpRequest) -> list[str]:
    article, brief = request.revision.content, request.brief
    if request.kind == HelpRequest.Kind.ALTERNATIVES:
        return alternatives(drafter, article, brief, request.text)
    if request.kind == HelpRequest.Kind.SHORTEN:
        text = shortened(drafter, article, brief, request.text)
    else:
        text = next(drafter.draft([article], **vars(brief))).text
    return [] if text is None else [text]
