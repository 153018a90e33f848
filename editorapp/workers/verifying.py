"""The work of the `verify` queue. One thread answers editors while another works ahead."""

from collections.abc import Sequence

from editorapp.desk import verified_drafts
from editorapp.desk.models import Claim, MeaningCheck
from editorapp.drafting.jobs import claim_verification
from editorapp.drafting.models import DraftJob, VerifyRequest
from editorapp.jobs.running import run_all, run_batch, run_next
from editorapp.workers.verifier_loading import loader
from summarizer.checks.checker import moved_back
from summarizer.corpus import Article
from summarizer.text.house_style import replaced

_BEFORE_STUDIES = 30
"""This many articles at the head of the queue are verified before any of a study's."""
_MAX_AHEAD = 500


def work_one_step() -> bool:
    """Do the most pressing work that no editor is waiting for, and tell whether there was any."""
    from editorapp.drafting.batches import articles_to_verify

    if run_next(MeaningCheck.objects.filter(edit__claim__review=Claim.Review.PENDING), _check):
        return True
    # The gate sends one request at a time, so it takes turns with the queue.
    has_answered = run_next(VerifyRequest.objects.filter(is_urgent=False).order_by("pk"), _assess)
    articles = articles_to_verify()
    _order(articles, _BEFORE_STUDIES)
    claimed = claim_verification(articles)
    if not claimed and _order(articles, _MAX_AHEAD):
        claimed = claim_verification(articles)
    return run_batch(claimed, _verify_drafts) or has_answered


def check_claim(claim_id: int) -> None:
    if loader.verifier_id:
        run_all(MeaningCheck.objects.filter(edit__claim=claim_id), _check)


def answer_urgent_requests() -> None:
    run_all(VerifyRequest.objects.filter(is_urgent=True).order_by("pk"), _assess)


def _order(articles: int, depth: int) -> int:
    """Order verified drafts for up to so many articles within `depth`, and return for how many."""
    ordered = 0
    while ordered < articles and verified_drafts.order_next(depth):
        ordered += 1
    return ordered


def _verify_drafts(jobs: Sequence[DraftJob]) -> None:
    from editorapp.drafting.batches import make_drafts

    recipe = jobs[0].recipe
    verifier_id = recipe.verifier_id if recipe else loader.verifier_id
    drafts = make_drafts(jobs, verifier_id, loader.get(verifier_id).for_drafts)
    verified_drafts.store_unless_opened(drafts)


def _check(check: MeaningCheck) -> None:
    verifier = loader.get(check.edit.claim.verifier_id).for_editors
    article = check.revision.content
    reversions = check.edit.slot.styled_constraints.style.reversions(check.text, article.text)
    [assessment] = verifier.assess(article, [replaced(check.text, reversions)])
    check.finish(findings=moved_back(assessment.findings, reversions))


def _assess(request: VerifyRequest) -> None:
    loaded = loader.get(request.verifier_id)
    verifier = loaded.for_editors if request.is_urgent else loaded.for_drafts
    request.finish(answers=verifier.assess(Article(request.title, request.body), request.texts))
