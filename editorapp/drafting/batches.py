"""Turning jobs into drafts. Only a worker imports this, because it brings torch."""

import logging
from collections.abc import Sequence
from functools import lru_cache

from editorapp.drafting import jobs
from editorapp.drafting.models import Draft, Job, Slot
from editorapp.drafting.versions import current_version_id, files_of
from summarizer.corpus import Article
from summarizer.decoding.drafter import Drafter

logger = logging.getLogger(__name__)


@lru_cache(maxsize=2)
def drafter_for(version_id: int) -> Drafter:
    return Drafter.load(files_of(version_id))


def draft_batch(worker: str) -> bool:
    """Claims and drafts one batch. Returns whether there was one."""
    claimed = jobs.claim_jobs(worker)
    for slot in {job.slot for job in claimed}:
        batch = [job for job in claimed if job.slot == slot]
        try:
            _draft(batch, slot)
        except Exception as error:
            logger.exception("Drafting failed for %d articles", len(batch))
            unfinished = jobs.running(worker).filter(pk__in=[job.pk for job in batch])
            jobs.release(unfinished, f"{type(error).__name__}: {error}")
    return bool(claimed)


def _draft(batch: Sequence[Job], slot: Slot) -> None:
    version_id = current_version_id(slot.language)
    articles = [Article(job.revision.title, job.revision.body) for job in batch]
    outcomes = drafter_for(version_id).draft(articles, **vars(slot.brief))
    for job, outcome in zip(batch, outcomes, strict=True):
        if outcome.text is None:
            jobs.fail(job, outcome.error)
            continue
        draft = Draft(
            revision=job.revision,
            slot=slot,
            model_version_id=version_id,
            settings={
                "decoding": "constrained",
                "limit": slot.limit,
                "rule": slot.rule,
                "budget": outcome.budget,
            },
            text=outcome.text,
        )
        jobs.finish(job, draft)
