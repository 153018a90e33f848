"""An editor's steps, without a page."""

from django.db import transaction

from editorapp.articles.locks import lock_articles
from editorapp.desk import editing
from editorapp.desk.publishing import live, withdrawals
from editorapp.desk.work import Work, edits_of


def _work(claim):
    lock_articles(pk=claim.article_id)
    claim.refresh_from_db()
    return Work(claim, edits_of(claim))


@transaction.atomic
def submit(claim, texts, seen=()):
    return editing.submit(_work(claim), texts, seen)


@transaction.atomic
def rate(claim, ratings):
    editing.rate(_work(claim), ratings)


def finish(claim, headline=None):
    if headline:
        claim.edits.filter(slot__limit=17).update(text=headline)
    seen = [summary.pk for summary in withdrawals(claim).values()]
    submit(claim, {edit.pk: edit.text for edit in claim.edits.all()}, seen)
    rate(claim, {})
    return claim


def published():
    return {summary.slot.limit: summary.text for summary in live()}
