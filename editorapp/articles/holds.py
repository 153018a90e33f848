"""Changing what holds an article back, other than by its sender's word."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.articles.embargoes import embargo_line_of
from editorapp.articles.incoming import Incoming
from editorapp.articles.intake import Outcome, articles_changed, receive
from editorapp.articles.locks import lock_articles, lock_keys
from editorapp.articles.models import Article, Dispatch, Doubt, Status, StatusWord
from editorapp.core.locks import lock_rows
from editorapp.core.refusal import RefusalError

_BATCH_SIZE = 250


class ErasedError(RefusalError):
    """A pasted text would bring an erased article back."""


@transaction.atomic
def set_embargo(article: Article, until: datetime, *, may_shorten: bool) -> None:
    """Keep the article from readers until then. With `may_shorten`, this replaces any embargo."""
    lock_articles(pk=article.pk)
    dispatch, _created = Dispatch.objects.get_or_create(pk=article.key)
    _change_embargo(dispatch, until, may_shorten=may_shorten)
    articles_changed.send(Article, articles=[article], updated=[])


@transaction.atomic
def receive_paste(text: Incoming, until: datetime | None, *, may_shorten: bool) -> Article:
    """Store a pasted text. An embargo given with it stands in for the text's own embargo line."""
    lock_keys([text.key])
    if until:
        dispatch, _created = Dispatch.objects.get_or_create(pk=text.key)
        dispatch.embargo_line = embargo_line_of(text) or dispatch.embargo_line
        _change_embargo(dispatch, until, may_shorten=may_shorten)
    if receive([text], revert=bool(text.id))[text.key] == Outcome.ERASED:
        raise ErasedError(_("This id or this text belongs to an article that has been erased."))
    article = Article.objects.get(key=text.key)
    if until:  # The text may be one that was stored, and published, before.
        articles_changed.send(Article, articles=[article], updated=[])
    return article


def _change_embargo(dispatch: Dispatch, until: datetime, *, may_shorten: bool) -> None:
    # The form shows the present embargo without its seconds.
    is_shorter = until < (dispatch.embargo_end or until).replace(second=0, microsecond=0)
    is_unreadable = dispatch.doubt in (Doubt.EMBARGO, Doubt.FORMULA) and not dispatch.is_lifted
    if not may_shorten and (is_shorter or is_unreadable or dispatch.is_line_unclear):
        raise RefusalError(_("Only a desk chief can shorten an embargo, or settle an unclear one."))
    overrules_sender = may_shorten and dispatch.embargo is not None and dispatch.embargo > until
    # Lifting overrules the status too, so a hold or a cancellation must not be lifted this way.
    must_lift = is_unreadable or (overrules_sender and dispatch.status == Status.USABLE)
    if must_lift and not dispatch.is_expired:
        dispatch.is_lifted = True
    dispatch.desk_embargo, dispatch.is_line_unclear = until, False
    dispatch.save()


def apply_expiries() -> None:
    """Take down what has expired. Whoever reads the feeds or the queue calls this first."""
    # No join, so that the database must start from the small index `coming_expiries`.
    expired = Dispatch.objects.filter(expires_at__lte=timezone.now(), is_expiry_applied=False)
    if not expired.exists():
        return
    due = Article.objects.filter(key__in=expired.values("pk"))
    while ids := list(due.values_list("pk", flat=True)[:_BATCH_SIZE]):
        with transaction.atomic():
            locked = list(lock_rows(Article.objects.filter(pk__in=ids), skip_locked=True))
            articles = list(due.filter(pk__in=[article.pk for article in locked]))
            expired.filter(article__in=articles).update(is_expiry_applied=True, is_lifted=False)
            articles_changed.send(Article, articles=articles, updated=[])
        if not locked:  # Others have them. The next reader will try again.
            return


def define_word(word: str, status: Status) -> int:
    """Say what a word means, also for the articles whose status it is. Return how many change."""
    StatusWord.objects.update_or_create(word=word, defaults={"status": status})
    said = Dispatch.objects.filter(wording=word, doubt__in=("", Doubt.STATUS))
    pending = said.exclude(doubt="", status=status)
    keys = list(pending.values_list("pk", flat=True))
    for start in range(0, len(keys), _BATCH_SIZE):
        with transaction.atomic():
            lock_keys(batch := keys[start : start + _BATCH_SIZE])
            dispatches = pending.filter(pk__in=batch)
            if status != Status.USABLE:  # A chief who let it out did not know this.
                dispatches.exclude(status=status).update(is_lifted=False)
            dispatches.update(status=status, doubt="")
            articles = list(Article.objects.filter(key__in=batch))
            articles_changed.send(Article, articles=articles, updated=[])
    return len(keys)
