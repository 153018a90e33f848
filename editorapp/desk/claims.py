"""Who holds which article."""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.articles.models import Article, Revision
from editorapp.desk import queue
from editorapp.desk.models import Claim, Edit, Entry, Summary
from editorapp.desk.refusal import RefusalError
from editorapp.drafting.jobs import hurry
from editorapp.drafting.models import Slot


def open_claims(editor: User) -> QuerySet[Claim]:
    """The one last worked on comes first. The others were set aside for it."""
    states = (Claim.State.EDITING, Claim.State.RATING)
    return Claim.objects.filter(editor=editor, state__in=states).order_by("-expires_at")


def open_claim(editor: User) -> Claim | None:
    return open_claims(editor).first()


@transaction.atomic
def claim_next(editor: User) -> Claim | None:
    """The editor's unfinished article, or else the head of the queue.

    Asking twice at once gets one article, because SQLite runs one transaction at a time.
    """
    claim = open_claim(editor)
    while claim is None and (
        entry := queue.queue(editor).select_related("revision__article").first()
    ):
        claim = _take(editor, entry.revision)
    return claim


@transaction.atomic
def switch_to(editor: User, article: Article, correcting: Slot | None = None) -> Claim:
    """Opens this article now. Work under way on another is set aside, and comes back next.

    If the article is done with, `correcting` names the slot whose summary is to be corrected.
    """
    if claim := open_claims(editor).filter(article=article, state=Claim.State.EDITING).first():
        renew(claim)
        return claim
    if Entry.objects.filter(article=article).exists():
        correcting = None
    elif article.claims.filter(review=Claim.Review.PENDING).exists():
        raise RefusalError(_("This article is waiting for review."))
    elif correcting is None:
        raise RefusalError(_("This article has been summarised already."))
    if (claim := _take(editor, article.revisions.get(is_current=True), correcting)) is None:
        raise RefusalError(_("Another editor is working on this article."))
    others = open_claims(editor).exclude(pk=claim.pk).exclude(edits__input_events__gt=0)
    _give_up(others.exclude(edits__help_taken__gt=0), Claim.State.ABANDONED)
    return claim


def follow(claim: Claim, revision: Revision) -> None:
    """The editor has been shown this text, so the edit is now of it."""
    behind = Claim.objects.filter(pk=claim.pk, revision_id__lt=revision.pk)
    behind.filter(state=Claim.State.EDITING).update(
        revision=revision, baseline=Coalesce(F("baseline"), F("revision"))
    )


@transaction.atomic
def skip(claim: Claim, reason: str = Claim.SkipReason.OTHER, note: str = "") -> None:
    """Leaves the article to the other editors. A correction is simply dropped."""
    claims = Claim.objects.filter(pk=claim.pk)
    if claim.origin == Claim.Origin.CORRECTION and not sent_back(claim):
        _give_up(claims, Claim.State.ABANDONED)
    else:
        _give_up(claims, Claim.State.SKIPPED, skip_reason=reason, skip_note=note)


def renew(claim: Claim) -> None:
    Claim.objects.filter(pk=claim.pk, state=Claim.State.EDITING).update(expires_at=_expiry())


def sent_back(claim: Claim) -> Claim | None:
    """The submission that this claim is to put right, if any."""
    if claim.origin == Claim.Origin.NEW:
        return None
    return Claim.objects.filter(article=claim.article_id, review=Claim.Review.RETURNED).first()


def _take(editor: User, revision: Revision, correcting: Slot | None = None) -> Claim | None:
    claim = Claim(article=revision.article, revision=revision, editor=editor, expires_at=_expiry())
    claim.origin, slots = _purpose(claim, correcting)
    earlier = _earlier_edits(claim, slots)
    oldest = min((edit.claim.revision_id for edit in earlier.values()), default=revision.pk)
    claim.baseline_id = oldest if oldest != revision.pk else None
    lapsed = Claim.objects.filter(article=revision.article_id, expires_at__lte=timezone.now())
    try:
        with transaction.atomic():
            _give_up(lapsed, Claim.State.ABANDONED)
            claim.save()
    except IntegrityError:  # Another request was first.
        return None
    drafts = {draft.slot_id: draft for draft in revision.drafts.filter(is_current=True)}
    edits = [Edit(claim=claim, slot=slot, draft=drafts.get(slot.pk)) for slot in slots]
    for edit in edits:
        start = earlier.get(edit.slot_id) or edit.draft
        edit.text = start.text if start else ""
    Edit.objects.bulk_create(edits)
    if not all(edit.draft for edit in edits):
        transaction.on_commit(lambda: hurry(revision))
    return claim


def _purpose(claim: Claim, correcting: Slot | None) -> tuple[Claim.Origin, list[Slot]]:
    if correcting:
        return Claim.Origin.CORRECTION, [correcting]
    slots = list(Slot.objects.filter(is_active=True))
    submitted = list(claim.article.claims.filter(submitted_at__isnull=False))
    whole = [other for other in submitted if other.origin != Claim.Origin.CORRECTION]
    if all(other.revision_id != claim.revision_id for other in whole):
        return Claim.Origin.UPDATE if submitted else Claim.Origin.NEW, slots
    returned = next((other for other in submitted if other.review == Claim.Review.RETURNED), None)
    if returned and returned.origin == Claim.Origin.CORRECTION:
        return Claim.Origin.CORRECTION, [edit.slot for edit in returned.edits.all()]
    return Claim.Origin.RETURNED, slots


def _earlier_edits(claim: Claim, slots: list[Slot]) -> dict[int, Edit]:
    """Work goes on from the last text submitted, but an update does not revive a withdrawn one."""
    if claim.origin == Claim.Origin.NEW:
        return {}
    edits = Edit.objects.filter(
        claim__article=claim.article, slot__in=slots, state=Edit.State.SUBMITTED
    ).select_related("claim")
    latest = {edit.slot_id: edit for edit in edits.order_by("claim__submitted_at")}
    if claim.origin != Claim.Origin.UPDATE:
        return latest
    summaries = Summary.objects.filter(article=claim.article, is_current=True)
    withdrawn = set(summaries.exclude(withdrawn_at=None).values_list("slot", "text"))
    return {slot: edit for slot, edit in latest.items() if (slot, edit.text) not in withdrawn}


def _give_up(claims: QuerySet[Claim], state: Claim.State, **details: str) -> None:
    for pk in list(claims.filter(state=Claim.State.EDITING).values_list("pk", flat=True)):
        editing = Claim.objects.filter(pk=pk, state=Claim.State.EDITING)
        if editing.update(state=state, finished_at=timezone.now(), **details):
            Edit.objects.filter(claim=pk).update(state=Edit.State(state.value))


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.TANZAKU_CLAIM_SECONDS)
