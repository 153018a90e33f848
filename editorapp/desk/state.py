"""What the desk's page and script are told."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from editorapp.articles.models import Article, Revision
from editorapp.desk.claims import can_cancel, reopened_submission
from editorapp.desk.differences import changed_sentences
from editorapp.desk.models import Claim, Edit, Summary
from editorapp.desk.publishing import withdrawals
from editorapp.drafting.languages import OTHER_LANGUAGE
from editorapp.drafting.models import Draft, DraftJob
from editorapp.jobs.models import JobState, Worker


def desk_context(claim: Claim) -> dict[str, Any]:
    edits = claim.ordered_edits
    revision = _revision_to_show(claim)
    drafts = draft_statuses(claim, [edit for edit in edits if not _shown_draft(edit, revision)])
    is_rework = claim.origin != Claim.Origin.NEW or revision != claim.revision
    reopened = reopened_submission(claim) if claim.state == Claim.State.EDITING else None
    state = _basic_state(claim, revision)
    state.update(drafts=drafts, revision=revision.pk, isRework=is_rework, isBegun=claim.is_begun)
    return article_context(revision, claim.baseline or claim.revision) | {
        "claim": claim,
        "edits": edits,
        "reopened": reopened,
        "can_cancel": can_cancel(claim, reopened),
        "skip_reasons": Claim.SKIP_CHOICES,
        "state": state,
    }


def article_context(revision: Revision, earlier: Revision | None = None) -> dict[str, Any]:
    """Return the context of an article. A paragraph comes with its offset in `content.text`."""
    lines = re.finditer(r"[^\r\n]+", revision.body)
    offset = len(revision.title) + 1
    return {
        "revision": revision,
        "paragraphs": [(offset + line.start(), line[0]) for line in lines if line[0].strip()],
        "is_updated": earlier not in (None, revision),
        "changes": changed_sentences(earlier, revision) if earlier and earlier != revision else [],
    }


def claim_state(claim: Claim, shown: Revision) -> dict[str, Any]:
    """Return the script's state, with an `update` if there is a later text than `shown`."""
    latest = _revision_to_show(claim)
    state = _basic_state(claim, latest)
    if claim.state == Claim.State.EDITING and shown != latest:
        context = article_context(latest, claim.baseline or claim.revision)
        html = render_to_string("desk/article.html", context)
        state["update"] = {"revision": latest.pk, "html": html}
    return state


def draft_statuses(claim: Claim, edits: Sequence[Edit]) -> dict[int, dict[str, Any]]:
    """Return the current draft for each edit, or why there is none yet."""
    if not (edits and claim.is_daily):
        return {edit.pk: {"status": "none"} for edit in edits}
    revision = _revision_to_show(claim)
    current = Draft.objects.offered().filter(revision=revision)
    drafts = {draft.slot_id: draft for draft in current}
    jobs = DraftJob.objects.filter(revision=revision, recipe=None, kind=DraftJob.Kind.DRAFT)
    failures = {job.slot_id: job.reason for job in jobs if job.state == JobState.FAILED}
    for edit in edits:
        if edit.slot.language != revision.language:
            failures[edit.slot_id] = str(OTHER_LANGUAGE[revision.language])
    can_draft = cache(Worker.can_draft)

    def status(slot_id: int) -> dict[str, Any]:
        if slot_id in drafts:
            return {"status": "ready", "draft": _draft_to_json(drafts[slot_id])}
        if slot_id in failures:
            return {"status": "failed", "reason": failures[slot_id]}
        return {"status": "drafting" if can_draft() else "no-worker"}

    return {edit.pk: status(edit.slot_id) for edit in edits}


def withdrawal_note(summary: Summary) -> str:
    details = {"name": summary.withdrawn_by, "reason": summary.withdrawal_reason}
    return _("Withdrawn by %(name)s: %(reason)s") % details


def _review_state(claim: Claim) -> dict[str, Any]:
    """Describe the submission that this claim is to replace. A chief may decide it meanwhile."""
    if claim.origin == Claim.Origin.NEW or claim.state != Claim.State.EDITING:
        return {}
    reviews = (Claim.Review.PENDING, Claim.Review.RETURNED)
    earlier = Claim.objects.filter(article=claim.article_id, review__in=reviews).first()
    if earlier is None:
        return {}
    if earlier.review == Claim.Review.PENDING:
        return {"isInReview": earlier.editor_id == claim.editor_id}
    sender = _("Sent back by %(name)s:") % {"name": earlier.reviewer}
    return {"reviewNote": f"{sender} {earlier.review_note}"}


def _basic_state(claim: Claim, revision: Revision) -> dict[str, Any]:
    withdrawn = {
        slot: {"id": summary.pk, "note": withdrawal_note(summary)}
        for slot, summary in withdrawals(claim).items()
    }
    return {
        "hold": _hold(claim.article) if claim.is_daily and claim.article.is_held_back else None,
        "state": claim.state,
        **_review_state(claim),
        "edits": {
            edit.pk: {
                "text": edit.text,
                "stamp": edit.stamp,
                "draft": _shown_draft(edit, revision),
                "withdrawal": withdrawn.get(edit.slot_id),
            }
            for edit in claim.ordered_edits
        },
    }


def _hold(article: Article) -> dict[str, Any]:
    """Describe the hold. Every answer has it, since it can begin while the article is open."""
    return {"note": article.dispatch.note, "isCancelled": article.is_cancelled}


def _revision_to_show(claim: Claim) -> Revision:
    if claim.state != Claim.State.EDITING or claim.revision.is_current or not claim.is_daily:
        return claim.revision
    return Revision.objects.get(article=claim.article_id, is_current=True)


def _shown_draft(edit: Edit, revision: Revision) -> dict[str, Any] | None:
    """Return the edit's draft, unless it is of an earlier text and may have old facts."""
    draft = edit.draft
    return _draft_to_json(draft) if draft and draft.revision_id == revision.pk else None


def _draft_to_json(draft: Draft) -> dict[str, Any]:
    return {"id": draft.pk, "text": draft.text} | ({"note": draft.note} if draft.note else {})
