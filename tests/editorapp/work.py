"""An editor's steps, without a page."""

from editorapp.desk import editing
from editorapp.desk.publishing import live, withdrawals


def finish(claim, headline=None):
    if headline:
        claim.edits.filter(slot__limit=17).update(text=headline)
    seen = [summary.pk for summary in withdrawals(claim).values()]
    editing.submit(claim, {edit.pk: edit.text for edit in claim.edits.all()}, seen)
    editing.rate(claim, {})
    return claim


def published():
    return {summary.slot.limit: summary.text for summary in live()}
