"""What a new claim is for: its origin, its slots, and the text that each edit starts from."""

from django.db import transaction

from editorapp.desk.models import Claim, Edit, Purpose, Summary
from editorapp.desk.publishing import live, withdrawals
from editorapp.drafting.languages import slots_for
from editorapp.drafting.models import Draft, Slot
from editorapp.drafting.orders import order_now


def save_with_edits(
    claim: Claim, correcting: Slot | None, submitted: list[Claim], displaced: Claim | None
) -> None:
    """Save a new daily claim, with an edit for each of its slots, and order any missing drafts.

    `submitted` are the article's earlier submissions, and `displaced` is the lapsed or handed-over
    claim that this one replaces. The caller holds the article's lock.
    """
    claim.origin, slots = _origin_and_slots(claim, correcting, submitted)
    starts = _last_submitted_edits(claim, slots)
    texts = {slot_id: edit.text for slot_id, edit in starts.items()}
    if claim.origin == Claim.Origin.UPDATE:  # It must not revive a withdrawn summary by itself.
        texts |= dict.fromkeys(withdrawals(claim), "")
    if displaced and (unsubmitted := _unsubmitted_edits(displaced, slots, starts)):
        starts |= unsubmitted
        texts |= {slot_id: edit.text for slot_id, edit in unsubmitted.items()}
        is_inherited = displaced.begun_by_id and not displaced.is_begun
        claim.begun_by_id = displaced.begun_by_id if is_inherited else displaced.editor_id
        if claim.origin == Claim.Origin.NEW:
            claim.origin = Claim.Origin.TAKEN_OVER
    oldest = min(map(_written_for, starts.values()), default=claim.revision_id)
    claim.baseline_id = oldest if oldest != claim.revision_id else None
    claim.save()
    if correcting:
        texts[correcting.pk] = texts.get(correcting.pk) or _published_text(claim, correcting)
    claim.ordered_edits = _create_edits(claim, slots, texts)


def add_slot(claim: Claim, slot: Slot) -> None:
    """Widen a correction to this slot, if it lacks it. The caller holds the article's lock."""
    if all(edit.slot_id != slot.pk for edit in claim.ordered_edits):
        _create_edits(claim, [slot], {slot.pk: _published_text(claim, slot)})
        del claim.ordered_edits


def _create_edits(claim: Claim, slots: list[Slot], texts: dict[int, str]) -> list[Edit]:
    """Make an edit for each slot, in the page's order. One without a text starts from its draft."""
    revision = claim.revision
    current = Draft.objects.offered().filter(revision=revision)
    drafts = {draft.slot_id: draft for draft in current.only("revision", "slot", "text")}
    edits = []
    for slot in sorted(slots, key=lambda slot: (slot.limit, slot.pk)):
        draft = drafts.get(slot.pk)
        text = texts.get(slot.pk, draft.text if draft else "")
        edits.append(Edit(claim=claim, slot=slot, draft=draft, text=text))
    if not all(slot.pk in drafts for slot in slots):
        transaction.on_commit(lambda: order_now(revision, slots))
    return Edit.objects.bulk_create(edits)


def _origin_and_slots(
    claim: Claim, correcting: Slot | None, submitted: list[Claim]
) -> tuple[Claim.Origin, list[Slot]]:
    if correcting:
        # The editor's submission stays in review until this one replaces it, so take its slots too.
        pending = [other for other in submitted if other.review == Claim.Review.PENDING]
        in_review = {edit.slot for other in pending for edit in other.ordered_edits}
        return Claim.Origin.CORRECTION, list(in_review | {correcting})
    slots = slots_for(claim.revision.language)
    if not submitted:
        return Claim.Origin.NEW, slots
    # What is published in another language's slot would otherwise stay stale for ever.
    published = live().filter(article=claim.article).exclude(slot__in=slots)
    slots += Slot.objects.filter(is_active=True, pk__in=published.values("slot"))
    summarised = {c.revision_id for c in submitted if c.origin != Claim.Origin.CORRECTION}
    if claim.revision_id not in summarised:
        return Claim.Origin.UPDATE, slots
    reopened = next((other for other in submitted if other.review in Claim.REOPENED), None)
    if reopened and reopened.origin == Claim.Origin.CORRECTION:
        return Claim.Origin.CORRECTION, [edit.slot for edit in reopened.ordered_edits]
    return Claim.Origin.RETURNED, slots


def _last_submitted_edits(claim: Claim, slots: list[Slot]) -> dict[int, Edit]:
    """Return the article's last submitted edit for each slot id. Work goes on from there."""
    if claim.origin == Claim.Origin.NEW:
        return {}
    edits = Edit.objects.filter(state=Edit.State.SUBMITTED, purpose=Purpose.DAILY)
    edits = edits.filter(claim__article=claim.article, slot__in=slots).select_related("claim")
    return {edit.slot_id: edit for edit in edits.order_by("claim__submitted_at")}


def _unsubmitted_edits(
    displaced: Claim, slots: list[Slot], submitted: dict[int, Edit]
) -> dict[int, Edit]:
    """Return the edits in which a colleague has left something other than what they began with."""
    drafts = Draft.objects.filter(revision__article=displaced.article_id)
    edits = {}
    for edit in displaced.ordered_edits:
        if edit.slot_id in submitted:
            is_changed = edit.text != submitted[edit.slot_id].text
        else:
            is_changed = not drafts.filter(slot=edit.slot_id, text=edit.text).exists()
        if is_changed and edit.text and edit.slot in slots:
            edits[edit.slot_id] = edit
    return edits


def _written_for(edit: Edit) -> int:
    """Return the id of the last revision that the edit's text was surely checked against."""
    claim = edit.claim
    return claim.revision_id if claim.submitted_at else claim.baseline_id or claim.revision_id


def _published_text(claim: Claim, slot: Slot) -> str:
    """Return the slot's latest summary, even if it is withdrawn."""
    return Summary.objects.get(article=claim.article_id, slot=slot, is_current=True).text
