"""The queue, and who holds which article."""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from editorapp.articles.models import Revision
from editorapp.desk.models import Claim, Edit
from editorapp.drafting.models import Slot


def queue(editor: User) -> QuerySet[Revision]:
    """What this editor could take now, newest first."""
    skipped = Claim.objects.filter(
        revision=OuterRef("pk"), state=Claim.State.SKIPPED, editor=editor
    )
    return _unclaimed().filter(~Exists(skipped)).order_by("-pk")


def _unclaimed() -> QuerySet[Revision]:
    settled = Claim.objects.filter(revision=OuterRef("pk"), submitted_at__isnull=False)
    held = Claim.objects.filter(
        article=OuterRef("article"), state=Claim.State.EDITING, expires_at__gt=timezone.now()
    )
    return Revision.objects.filter(~Exists(settled), ~Exists(held), is_current=True)


def open_claim(editor: User) -> Claim | None:
    states = (Claim.State.EDITING, Claim.State.RATING)
    return Claim.objects.filter(editor=editor, state__in=states).first()


@transaction.atomic
def claim_next(editor: User) -> Claim | None:
    """The editor's unfinished article, or else the head of the queue."""
    while (claim := open_claim(editor)) is None:
        if (revision := queue(editor).first()) is None:
            return None
        _take(editor, revision)
    return claim


@transaction.atomic
def switch_to(editor: User, revision: Revision) -> Claim | None:
    """Opens this article now, unless it is taken or the editor has work under way on another."""
    claim = open_claim(editor)
    if claim and claim.revision_id == revision.pk:
        return claim
    if not _unclaimed().filter(pk=revision.pk).exists():
        return None
    if claim:
        if claim.state == Claim.State.RATING or claim.edits.filter(input_events__gt=0).exists():
            return None
        _give_up(Claim.objects.filter(pk=claim.pk), Claim.State.ABANDONED)
    return _take(editor, revision)


def skip(claim: Claim) -> None:
    """Leaves the article to the other editors."""
    _give_up(Claim.objects.filter(pk=claim.pk), Claim.State.SKIPPED)


def renew(claim: Claim) -> None:
    Claim.objects.filter(pk=claim.pk, state=Claim.State.EDITING).update(expires_at=_expiry())


def _take(editor: User, revision: Revision) -> Claim | None:
    lapsed = Claim.objects.filter(article=revision.article_id, expires_at__lte=timezone.now())
    try:
        with transaction.atomic():
            _give_up(lapsed, Claim.State.ABANDONED)
            claim = Claim.objects.create(
                article_id=revision.article_id,
                revision=revision,
                editor=editor,
                expires_at=_expiry(),
            )
    except IntegrityError:  # Another request was first.
        return None
    drafts = {draft.slot_id: draft for draft in revision.drafts.filter(is_current=True)}
    edits = [Edit(claim=claim, slot=slot, draft=drafts.get(slot.pk)) for slot in Slot.objects.all()]
    for edit in edits:
        edit.text = edit.draft.text if edit.draft else ""
    Edit.objects.bulk_create(edits)
    return claim


@transaction.atomic
def _give_up(claims: QuerySet[Claim], state: Claim.State) -> None:
    editing = claims.filter(state=Claim.State.EDITING)
    Edit.objects.filter(claim__in=editing).update(state=Edit.State(state.value))
    editing.update(state=state, finished_at=timezone.now())


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.TANZAKU_CLAIM_SECONDS)
