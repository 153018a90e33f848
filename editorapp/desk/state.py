"""What the desk's script is told."""

from typing import Any

from editorapp.desk.models import Claim, Edit
from editorapp.drafting.models import Draft, Job, Worker


def claim_state(claim: Claim) -> dict[str, Any]:
    return {
        "state": claim.state,
        "outdated": not claim.revision.is_current,
        "edits": {
            edit.pk: {"text": edit.text, "stamp": edit.stamp, "draft": _draft(edit.draft)}
            for edit in claim.edits.select_related("draft")
        },
    }


def draft_status(edit: Edit) -> dict[str, Any]:
    """For an edit that began without a draft: the draft, or why there is none yet."""
    place = {"revision": edit.claim.revision_id, "slot": edit.slot_id}
    if draft := Draft.objects.filter(is_current=True, **place).first():
        return {"status": "ready", "draft": _draft(draft)}
    if job := Job.objects.filter(state=Job.State.FAILED, **place).first():
        return {"status": "failed", "reason": job.error}
    return {"status": "drafting" if Worker.alive().exists() else "no-worker"}


def _draft(draft: Draft | None) -> dict[str, Any] | None:
    return {"id": draft.pk, "text": draft.text} if draft else None
