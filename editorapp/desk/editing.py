"""Saving, submitting and rating. The caller locks the article, and then reads the claim.

Each is safe to repeat, and writes nothing if it refuses.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.articles.models import Revision
from editorapp.core.refusal import RefusalError
from editorapp.desk import meaning, queue
from editorapp.desk.figures import store_text_figures
from editorapp.desk.models import RATINGS, Claim, Edit, Preferences, QueueEntry
from editorapp.desk.publishing import publish, withdrawals
from editorapp.desk.shown_warnings import count_acted_on
from editorapp.desk.texts import trim, validate
from editorapp.drafting.models import Draft


@dataclass(frozen=True)
class TextChange:
    edit: Edit
    text: str
    stamp: str
    """`page:number`, where the number grows with each change on that page."""
    seen: str
    """The stamp of the stored text that the page last saw."""
    draft: Draft | None = None
    """A draft that arrived after the page had opened, and was shown."""


def save_text(change: TextChange) -> bool:
    """Store the text. Return False instead if another page has since written a different one."""
    edit = change.edit
    page, _, number = change.stamp.partition(":")
    stored_page, _, stored_number = edit.stamp.partition(":")
    if stored_page == page and int(stored_number) >= int(number):
        return True  # A repeated or overtaken request.
    is_final = edit.state == Edit.State.SUBMITTED or edit.claim.is_frozen
    if is_final or (stored_page != page and edit.stamp != change.seen):
        return edit.text == change.text
    is_current = change.draft and change.draft.revision_id == edit.claim.revision_id
    if is_current and edit.claim.is_daily and edit.draft is None:
        edit.draft = change.draft
    edit.text, edit.stamp = change.text, change.stamp
    edit.save(update_fields=["text", "stamp", "draft"])
    return True


def submit(
    claim: Claim,
    texts: Mapping[int, str],
    seen_withdrawn: Collection[int] = (),
    seen_revision: Revision | None = None,
) -> bool:
    """Hand in the stored texts, provided that they are the `texts` which the editor sees.

    They are published, or wait for review. `seen_withdrawn` are the summaries that the editor has
    been told are withdrawn, and `seen_revision` is the text of the article that they checked, if
    not the claim's. Return False if this had been done before.
    """
    edits = claim.ordered_edits
    if claim.state != Claim.State.EDITING and claim.submitted_at is None:
        raise RefusalError(_("This article is no longer yours, so it cannot be submitted."))
    trimmed = {edit.pk: trim(edit.text) for edit in edits}
    if texts.keys() < trimmed.keys():
        raise RefusalError(_("Not submitted: another tab has added a slot. Reload this page."))
    if trimmed != {pk: trim(text) for pk, text in texts.items()}:
        raise RefusalError(_("The text was changed in another tab. Check it before you submit."))
    if claim.state != Claim.State.EDITING:
        return False
    if claim.is_daily and not (seen_revision or claim.revision).is_current:
        raise RefusalError(_("Not submitted: the article has just been updated."))
    if claim.is_daily and claim.article.is_cancelled:
        raise RefusalError(_("Not submitted: the sender has cancelled this article. Skip it."))
    withdrawn = withdrawals(claim)
    for edit in edits:
        text, summary = trimmed[edit.pk], withdrawn.get(edit.slot_id)
        if summary and text and summary.pk not in seen_withdrawn:
            raise RefusalError(_("Not submitted: a summary has just been withdrawn."))
        if text or not summary:
            validate(text, edit.slot)
    for edit in edits:
        if edit.text != trimmed[edit.pk]:
            edit.text = trimmed[edit.pk]
            edit.save(update_fields=["text"])
        count_acted_on(edit)
    store_text_figures(edits)
    claim.edits.update(state=Edit.State.SUBMITTED)
    claim.state, claim.submitted_at = Claim.State.RATING, timezone.now()
    if claim.is_daily:
        _publish_or_send_to_review(claim, edits)
    else:
        claim.save(update_fields=["state", "submitted_at"])
    return True


def _publish_or_send_to_review(claim: Claim, edits: list[Edit]) -> None:
    if claim.origin != Claim.Origin.NEW:
        unsettled = (Claim.Review.PENDING, *Claim.REOPENED)
        earlier = Claim.objects.filter(article=claim.article_id, review__in=unsettled)
        earlier.update(review=Claim.Review.SUPERSEDED)
    preferences = Preferences.current()
    claim.ratings_asked = _is_time_for_ratings(claim, preferences.ratings_every)
    if not claim.ratings_asked:
        claim.state, claim.finished_at = Claim.State.DONE, claim.submitted_at
    claim.review = Claim.Review.PENDING if preferences.needs_review else ""
    claim.save(update_fields=["state", "submitted_at", "finished_at", "ratings_asked", "review"])
    if preferences.needs_review:  # The editor may have been quicker than the verifier.
        meaning.request_checks(claim, claim.revision, {edit: edit.text for edit in edits})
    else:
        publish(claim, edits)
    if claim.origin == Claim.Origin.CORRECTION:
        queue.refresh([claim.article_id])
    else:
        QueueEntry.objects.filter(article=claim.article_id).delete()


def _is_time_for_ratings(claim: Claim, every: int) -> bool:
    if claim.origin != Claim.Origin.NEW or every == 0:  # A later edit did not start from the draft.
        return False
    if every == 1:
        return True
    firsts = Claim.objects.daily().filter(editor=claim.editor_id, origin=Claim.Origin.NEW)
    return (firsts.exclude(submitted_at=None).count() + 1) % every == 0


def rate(claim: Claim, ratings: Mapping[Edit, Mapping[str, int]]) -> None:
    """Store the ratings and end the claim. Outside a study, any may be left out."""
    given = {edit: ratings.get(edit, {}) for edit in claim.ordered_edits}
    if claim.submitted_at is None:
        raise RefusalError(_("Submit the summaries before you rate them."))
    if claim.state != Claim.State.RATING:  # The first ratings stand.
        return
    if not claim.is_daily and not all(_is_fully_rated(edit, given[edit]) for edit in given):
        raise RefusalError(_("In a study, every rating is needed."))
    for edit, scores in given.items():
        if edit.draft_id is None and any(name.startswith("draft") for name in scores):
            raise RefusalError(_("There was no draft to rate."))
    for edit, scores in given.items():
        if scores:
            Edit.objects.filter(pk=edit.pk).update(**scores)
    claim.state, claim.finished_at = Claim.State.DONE, timezone.now()
    claim.save(update_fields=["state", "finished_at"])


def _is_fully_rated(edit: Edit, scores: Mapping[str, int]) -> bool:
    return all(name in scores for name in RATINGS if edit.draft_id or name.startswith("final"))
