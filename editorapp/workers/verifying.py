"""The work of the `verify` queue. One thread answers editors while another works ahead."""

import logging
from collections.abc import Sequence
from itertools import groupby

from editorapp.desk import meaning, verified_drafts
from editorapp.desk.models import Claim, MeaningCheck
from editorapp.drafting import jobs, verify_requests
from editorapp.drafting.batches import draft_jobs
from editorapp.drafting.models import VerifyRequest
from editorapp.workers.verifier_loading import loader
from summarizer.corpus import Article
from summarizer.verifier.verdicts import Assessment

_SOON, _AHEAD = 30, 500
"""Articles at the head of the queue: those that go before a study's, and all that are verified."""

logger = logging.getLogger(__name__)


def work_ahead(worker: str, verifier_id: int) -> bool:
    """Do the most pressing work that no editor is waiting for, and return whether there was any."""
    unreviewed = meaning.waiting().filter(edit__claim__review=Claim.Review.PENDING)
    if claim_id := unreviewed.values_list("edit__claim", flat=True).first():
        check_claim(claim_id)
        return True
    if request := verify_requests.waiting().filter(is_urgent=False).first():
        answer(request)  # The gate sends one at a time, so it takes turns with the queue.
    verified_drafts.order_next(_SOON)
    claimed = jobs.claim_verification(worker)
    if not claimed and verified_drafts.order_next(_AHEAD):
        claimed = jobs.claim_verification(worker)
    if claimed:
        own_id = (claimed[0].recipe and claimed[0].recipe.verifier_id) or verifier_id
        draft_jobs(claimed, verified_drafts.finish, own_id, lambda: loader.get(own_id).for_drafts)
    return bool(claimed or request)


def check_claim(claim_id: int) -> None:
    waiting = meaning.waiting().filter(edit__claim=claim_id).order_by("revision")
    for revision, group in groupby(waiting.select_related("revision", "edit__claim"), _revision):
        checks = list(group)
        verifier_id = checks[0].edit.claim.verifier_id or loader.verifier_id
        if verifier_id is None:
            return
        found = _assess(verifier_id, revision, [check.text for check in checks], is_urgent=True)
        for place, check in enumerate(checks):
            meaning.finish(check, found[place].findings if found else None)


def answer(request: VerifyRequest) -> None:
    article, texts = Article(request.title, request.body), request.texts
    answers = _assess(request.verifier_id, article, texts, is_urgent=request.is_urgent)
    verify_requests.finish(request, answers)


def _revision(check: MeaningCheck) -> Article:
    return check.revision.content


def _assess(
    verifier_id: int, article: Article, texts: Sequence[str], *, is_urgent: bool
) -> list[Assessment] | None:
    try:
        loaded = loader.get(verifier_id)
        return (loaded.for_editors if is_urgent else loaded.for_drafts).assess(article, texts)
    except Exception:
        logger.exception("The verifier failed")
        return None
