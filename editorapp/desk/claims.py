"""Who holds which article."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.articles.locks import lock_articles
from editorapp.articles.models import Article, Revision
from editorapp.core.locks import lock_names
from editorapp.core.refusal import RefusalError
from editorapp.core.roles import Ability, abilities_of
from editorapp.desk import queue
from editorapp.desk.models import Claim, Dismissal, Edit, QueueEntry
from editorapp.desk.new_claims import add_slot, save_with_edits
from editorapp.desk.reservations import why_hidden
from editorapp.drafting.models import Slot
from editorapp.drafting.orders import order_now

_HEAD_SIZE = 20
"""Enough that editors who ask at the same moment all find an article in it."""
_MIN_BUSY_EDITORS = 5
_BUSY_WINDOW = timedelta(seconds=10)
_PARKED_STEP = timedelta(minutes=1)
"""A parked claim is renewed this often, and stays this far behind the one that is worked on."""


def open_claims(editor: User) -> QuerySet[Claim]:
    """Return the editor's unfinished claims, the one last worked on first."""
    states = (Claim.State.EDITING, Claim.State.RATING)
    unfinished = Claim.objects.daily().filter(editor=editor, state__in=states)
    return unfinished.order_by("-expires_at", "-pk")


def claim_next(editor: User, *, stale_first: bool = False) -> Claim | None:
    """Return the editor's unfinished article, or else claim the head of the queue.

    An article that the editor has only looked at gives way to any that is more pressing. With
    `stale_first`, even work that was begun gives way to a stale story.
    """
    waiting = queue.entries_for(editor).values_list("pk", flat=True)
    # Reading the head first keeps the costliest query out of SQLite's one write lock.
    head = list(waiting[:_HEAD_SIZE])
    with transaction.atomic():
        _lock_editor(editor)
        own, rank = _most_pressing_claim(editor, stale_first)
        taken = _take_first(editor, chain(head, waiting), above=rank)
    if own:  # Apart, since waiting for an article's lock while holding another could deadlock.
        _turn_to(taken or own)
    return taken or own


def will_continue(editor: User) -> bool:
    """Tell whether `claim_next` would now return an article that the editor has open."""
    own, rank = _most_pressing_claim(editor, stale_first=False)
    return own is not None and not queue.entries_for(editor).filter(priority__gt=rank).exists()


@transaction.atomic
def switch_to(
    editor: User, article: Article, correcting: Slot | None = None, *, take_over: bool = False
) -> Claim:
    """Open this article now. Work under way on another is set aside, and comes back next.

    If the article is done with, `correcting` names the slot whose summary is to be corrected.
    Without it, the editor's own submission is taken back from review. A dismissal is undone.
    """
    _lock_editor(editor)
    lock_articles(Q(pk=article.pk) | Q(pk__in=open_claims(editor).values("article")))
    article = Article.objects.select_related("dispatch").get(pk=article.pk)
    if reason := why_hidden(article.pk, editor):
        raise RefusalError(reason)
    if article.is_cancelled:
        raise RefusalError(_("The sender has cancelled this article."))
    release_untouched(editor)
    if claim := open_claims(editor).filter(article=article, state=Claim.State.EDITING).first():
        renew(claim, timezone.now())
    else:
        claim = _open(editor, article, correcting, take_over)
    if correcting and claim.origin == Claim.Origin.CORRECTION:
        add_slot(claim, correcting)
    return claim


@transaction.atomic
def release_untouched(user: User | None, **signal: Any) -> None:
    """Let the claims lapse that the editor has not typed in, so that others can take them."""
    held = queue.live_claims().filter(editor=user)
    lock_articles(pk__in=held.values("article"))
    untouched = [claim.pk for claim in held if not claim.is_begun]
    Claim.objects.filter(pk__in=untouched).update(expires_at=timezone.now())


@transaction.atomic
def move_to_revision(claim: Claim, revision: Revision) -> None:
    """Move the claim to a newer text that the editor has been shown, and order its drafts."""
    lock_articles(pk=claim.article_id)
    behind = Claim.objects.daily().filter(pk=claim.pk, revision_id__lt=revision.pk)
    origin = claim.origin if claim.origin == Claim.Origin.CORRECTION else Claim.Origin.UPDATE
    if behind.filter(state=Claim.State.EDITING).update(
        revision=revision, baseline=Coalesce(F("baseline"), F("revision")), origin=origin
    ):
        claim.edits.update(draft=None)
        slots = list(Slot.objects.filter(edit__claim=claim))
        transaction.on_commit(lambda: order_now(revision, slots))


@transaction.atomic
def skip(claim: Claim, reason: str = Claim.SkipReason.OTHER, note: str = "") -> None:
    """Leave the article to the other editors, even if it was sent back to this one."""
    lock_articles(pk=claim.article_id)
    claims = Claim.objects.filter(pk=claim.pk)
    _give_up(claims, Claim.State.SKIPPED, skip_reason=reason, skip_note=note)
    kept_for_editor = QueueEntry.objects.filter(article=claim.article_id, author=claim.editor_id)
    kept_for_editor.update(author=None, returned_at=None)


@transaction.atomic
def hand_over(claim: Claim, note: str, colleague: User | None = None) -> None:
    """Pass the article on with its text and a note, to this colleague or to whoever is next."""
    lock_articles(pk=claim.article_id)
    editing = Claim.objects.daily().filter(pk=claim.pk, state=Claim.State.EDITING)
    if not editing.exists():
        if Claim.objects.get(pk=claim.pk).is_handed_over:  # A repeated request.
            return
        raise RefusalError(_("This article is no longer yours, so it cannot be handed over."))
    if not QueueEntry.objects.filter(article=claim.article_id).exists():
        raise RefusalError(_("This article is not in the queue, so it cannot be handed over."))
    if colleague and (
        colleague == claim.editor
        or not colleague.is_active
        or Ability.EDIT not in abilities_of(colleague)
        or why_hidden(claim.article_id, colleague)
    ):
        raise RefusalError(_("That colleague cannot take this article. Choose another."))
    reason = Claim.SkipReason.HANDED_OVER
    _give_up(editing, Claim.State.SKIPPED, skip_reason=reason, skip_note=note, handed_to=colleague)
    queue.refresh([claim.article_id])


@transaction.atomic
def cancel(claim: Claim) -> None:
    """Drop a correction, or return to review what the editor took back.

    If the story has been updated or sent back meanwhile, it stays in the editor's queue.
    """
    lock_articles(pk=claim.article_id)
    reopened = reopened_submission(claim)
    was_open = _give_up(Claim.objects.daily().filter(pk=claim.pk), Claim.State.ABANDONED)
    if was_open and reopened and can_cancel(claim, reopened):
        reopened.review, reopened.reviewed_at = Claim.Review.PENDING, None
        reopened.save(update_fields=["review", "reviewed_at"])
        queue.refresh([claim.article_id])


def can_cancel(claim: Claim, reopened: Claim | None) -> bool:
    """Tell whether the editor chose this work, so that leaving it puts all back as it was."""
    if reopened is None:
        return claim.origin == Claim.Origin.CORRECTION
    is_own = reopened.review == Claim.Review.TAKEN_BACK and reopened.editor_id == claim.editor_id
    return is_own and reopened.revision.is_current


@transaction.atomic
def abandon(claims: QuerySet[Claim]) -> None:
    """End those claims that are still being edited. A submitted one can still be rated."""
    lock_articles(pk__in=claims.values("article"))
    _give_up(claims, Claim.State.ABANDONED)


def renew(claim: Claim, active_at: datetime) -> None:
    """Keep the article for an editor who was at work on it at this time."""
    if claim.state == Claim.State.EDITING and _expiry(active_at) > claim.expires_at:
        claim.expires_at = _expiry(active_at)
        claim.save(update_fields=["expires_at"])


def renew_parked(claim: Claim) -> None:
    """Keep the editor's other articles while they work on this one. Call it with no lock held."""
    if not claim.is_daily:
        return
    until = claim.expires_at - _PARKED_STEP
    parked = queue.live_claims().filter(editor=claim.editor_id, expires_at__lt=until)
    if parked.filter(expires_at__lt=until - _PARKED_STEP).exists():
        with transaction.atomic():
            lock_articles(pk__in=parked.values("article"))
            parked.update(expires_at=until)


def is_desk_busy() -> bool:
    """Tell whether several editors have been active in the last seconds."""
    just_renewed = queue.live_claims().filter(expires_at__gt=_expiry(timezone.now() - _BUSY_WINDOW))
    return just_renewed.count() >= _MIN_BUSY_EDITORS


def reopened_submission(claim: Claim) -> Claim | None:
    """Return the submission that was sent or taken back, and that this claim is to replace."""
    if claim.origin == Claim.Origin.NEW:
        return None
    return Claim.objects.reopened().filter(article=claim.article_id).first()


def _most_pressing_claim(editor: User, stale_first: bool) -> tuple[Claim | None, int]:
    """Return the unfinished claim to go on with and its rank, which is -1 if there is none."""
    unfinished = open_claims(editor)
    if not unfinished.exists():  # As is usual, and this query is far cheaper to build.
        return None, -1
    ranked = [(claim, _rank(claim, stale_first)) for claim in unfinished]
    return max(ranked, key=itemgetter(1), default=(None, -1))


def _rank(claim: Claim, stale_first: bool) -> int:
    """Return the highest priority in the queue that this unfinished work need not give way to."""
    entries = QueueEntry.objects.filter(article=claim.article_id)
    priority = entries.values_list("priority", flat=True).first() or QueueEntry.Priority.ORDINARY
    if claim.state == Claim.State.EDITING and not claim.is_begun:
        return priority
    if stale_first and priority != QueueEntry.Priority.STALE:
        return QueueEntry.Priority.RETURNED
    return QueueEntry.Priority.STALE


@transaction.atomic
def _turn_to(claim: Claim) -> None:
    """Hold this article, whose claim may have lapsed, and release those only looked at."""
    lock_articles(pk__in=open_claims(claim.editor).values("article"))
    release_untouched(claim.editor)
    Claim.objects.filter(pk=claim.pk, state=Claim.State.EDITING).update(
        expires_at=_expiry(timezone.now())
    )


def _take_first(editor: User, revision_ids: Iterable[int], above: int) -> Claim | None:
    """Claim the first of these queued articles that is free, if its priority is `above`."""
    for revision_id in revision_ids:
        if (entry := queue.lock_entry(revision_id)) is None:
            continue
        if entry.priority <= above:
            break
        if taken := _take(editor, entry.revision):  # None if another editor was just ahead.
            return taken
    return None


def _open(editor: User, article: Article, correcting: Slot | None, take_over: bool) -> Claim:
    revision = article.revisions.get(is_current=True)
    now = timezone.now()
    pending = article.claims.filter(review=Claim.Review.PENDING)
    if correcting is None:
        pending.filter(editor=editor).update(review=Claim.Review.TAKEN_BACK, reviewed_at=now)
    Dismissal.objects.filter(revision=revision).delete()
    queue.refresh([article.pk])
    if QueueEntry.objects.filter(article=article).exists():
        correcting = None
    elif pending.exclude(editor=editor).exists():
        raise RefusalError(_("This article is waiting for review."))
    elif correcting is None:
        raise RefusalError(_("This article has been summarised already."))
    if take_over:
        queue.live_claims().filter(article=article).update(expires_at=now)
    if (claim := _take(editor, revision, correcting)) is None:
        raise RefusalError(_("Another editor is working on this article."))
    return claim


def _take(editor: User, revision: Revision, correcting: Slot | None = None) -> Claim | None:
    """Claim an article whose lock the caller has. Return None if another editor holds it."""
    now = timezone.now()
    others = list(Claim.objects.daily().filter(article=revision.article_id))
    displaced = next((other for other in others if other.state == Claim.State.EDITING), None)
    if displaced:
        if displaced.expires_at > now:
            return None
        _give_up(Claim.objects.filter(pk=displaced.pk), Claim.State.ABANDONED)
    claim = Claim(
        article=revision.article, revision=revision, editor=editor, expires_at=_expiry(now)
    )
    submitted = [other for other in others if other.submitted_at]
    last_submitted = max((other.pk for other in submitted), default=0)
    handovers = [other for other in others if other.is_handed_over and other.pk > last_submitted]
    claim.handover = max(handovers, key=attrgetter("pk"), default=None)
    save_with_edits(claim, correcting, submitted, displaced or claim.handover)
    return claim


def _lock_editor(editor: User) -> None:
    """Make an editor's two requests at once take turns, so that they get one article."""
    lock_names([f"editor {editor.pk}"])


def _give_up(claims: QuerySet[Claim], state: Claim.State, **details: object) -> int:
    ids = list(claims.filter(state=Claim.State.EDITING).values_list("pk", flat=True))
    Claim.objects.filter(pk__in=ids).update(state=state, finished_at=timezone.now(), **details)
    Edit.objects.filter(claim__in=ids).update(state=Edit.State(state.value))
    return len(ids)


def _expiry(active_at: datetime) -> datetime:
    return active_at + timedelta(seconds=settings.TANZAKU_CLAIM_SECONDS)
