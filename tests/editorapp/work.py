"""An editor's steps, without a page."""

from django.db import transaction

from editorapp.articles.locks import lock_articles
from editorapp.desk import editing
from editorapp.desk.publishing import live, withdrawals


def _locked(claim):
    lock_articles(pk=claim.article_id)
    claim.refresh_from_db()
    vars(claim).pop("ordered_edits", None)
    return claim


@transaction.atomic
def submit(claim, texts, seen=()):
    return editing.submit(_locked(claim), texts, seen)


@transaction.atomic
def rate(claim, ratings):
    editing.rate(_locked(claim), ratings)


def finish(claim, headline=None):
    if headline:
        claim.edits.filter(slot__limit=17).update(text=headline)
    seen = [summary.pk for summary in withdrawals(claim).values()]
    submit(claim, {edit.pk: edit.text for edit in claim.edits.all()}, seen)
    rate(claim, {})
    return claim


def published():
    return {summary.slot.limit: summary.text for summary in live()}
