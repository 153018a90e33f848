"""Saving, submitting and rating. Each is safe to repeat."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.desk.models import Claim, Edit, Summary
from editorapp.drafting.models import Draft


class RefusalError(Exception):
    """Carries a message for the editor."""


@dataclass(frozen=True)
class Change:
    edit: Edit
    text: str
    stamp: str
    """`page:number`, where the number grows with each change on that page."""
    seen: str
    """The stamp of the stored text that the page last saw."""
    draft: Draft | None = None
    """A draft that arrived after the page had opened, and was shown."""


def save_text(change: Change) -> bool:
    """Returns False, and stores nothing, if another page has written a different text since."""
    edit = Edit.objects.get(pk=change.edit.pk)
    page, _, number = change.stamp.partition(":")
    stored_page, _, stored_number = edit.stamp.partition(":")
    if stored_page == page and int(stored_number) >= int(number):
        return True  # A repeated or overtaken request.
    if edit.state == Edit.State.SUBMITTED or (stored_page != page and edit.stamp != change.seen):
        return edit.text == change.text
    # One statement, because SQLite ignores select_for_update.
    unchanged = Edit.objects.filter(pk=edit.pk, stamp=edit.stamp, state=edit.state)
    saved = unchanged.update(text=change.text, stamp=change.stamp, draft=edit.draft or change.draft)
    return bool(saved) or save_text(change)


@transaction.atomic
def submit(claim: Claim, texts: Mapping[int, str]) -> None:
    """Publishes the stored texts, provided that they are the `texts` which the editor sees."""
    is_first = Claim.objects.filter(pk=claim.pk, state=Claim.State.EDITING).update(
        state=Claim.State.RATING, submitted_at=timezone.now()
    )
    claim.refresh_from_db()
    if claim.submitted_at is None:
        raise RefusalError(_("This article is no longer yours, so it cannot be submitted."))
    edits = list(claim.edits.select_related("slot"))
    if texts != {edit.pk: edit.text for edit in edits}:
        raise RefusalError(_("The text was changed in another tab. Check it before you submit."))
    if not is_first:
        return
    for edit in edits:
        _check(edit)
    claim.edits.update(state=Edit.State.SUBMITTED)
    _publish(claim, [edit for edit in edits if edit.purpose == Edit.Purpose.DAILY])


@transaction.atomic
def rate(claim: Claim, ratings: Mapping[Edit, Mapping[str, int]]) -> None:
    """Ends the claim. Any rating may be left out, and the first set of ratings stands."""
    is_first = Claim.objects.filter(pk=claim.pk, state=Claim.State.RATING).update(
        state=Claim.State.DONE, finished_at=timezone.now()
    )
    claim.refresh_from_db()
    if claim.submitted_at is None:
        raise RefusalError(_("Submit the summaries before you rate them."))
    if not is_first:
        return
    for edit, scores in ratings.items():
        if edit.draft_id is None and any(name.startswith("draft") for name in scores):
            raise RefusalError(_("There was no draft to rate."))
        Edit.objects.filter(pk=edit.pk).update(**scores)


def _check(edit: Edit) -> None:
    slot, length = edit.slot, edit.slot.count(edit.text)
    details = {"limit": slot.limit, "excess": length - slot.limit}
    if all(char.isspace() or unicodedata.category(char) == "Cf" for char in edit.text):
        raise RefusalError(_("The %(limit)s-character summary is empty.") % details)
    if length > slot.limit:
        raise RefusalError(_("The %(limit)s-character summary is %(excess)s over.") % details)
    if edit.text.splitlines() != [edit.text]:
        raise RefusalError(_("The %(limit)s-character summary has a line break.") % details)


def _publish(claim: Claim, edits: Sequence[Edit]) -> None:
    for edit in edits:
        Summary.objects.filter(article=claim.article_id, slot=edit.slot).update(is_current=False)
        Summary.objects.create(
            article_id=claim.article_id, slot=edit.slot, edit=edit, text=edit.text
        )
