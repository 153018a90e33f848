"""Storing the articles of one call, all or none."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from editorapp.articles.incoming import Item
from editorapp.articles.intake import Outcome, receive, set_placement, set_urgent
from editorapp.articles.locks import lock_keys
from editorapp.articles.matching import read_openings
from editorapp.articles.mismatches import find_mismatches
from editorapp.articles.models import Article
from editorapp.articles.reports import Report


@dataclass(frozen=True)
class Sent:
    key: str
    item: Item | None
    """None if only the urgency, link or section was sent."""
    is_urgent: bool | None
    has_id: bool = True
    url: str | None = None
    section: str | None = None
    """The link and the section, if they were sent without a text."""


@transaction.atomic
def store(sent: Sequence[Sent]) -> Report:
    lock_keys([one.key for one in sent])
    items = [one.item for one in sent if one.item]
    before = read_openings(item.key for item in items)
    outcomes = {one.key: Outcome.UNCHANGED for one in sent}
    for revert in (True, False):
        part = [one.item for one in sent if one.item and _is_last(one.item, one.has_id) == revert]
        outcomes |= receive(part, revert=revert)
    skipped = (Outcome.EARLIER, Outcome.ERASED)
    wishes = {one.key: one for one in sent if outcomes[one.key] not in skipped}
    for article in Article.objects.filter(key__in=wishes):
        if article.erased_at:
            outcomes[article.key] = Outcome.ERASED
            continue
        is_changed = _set_details(article, wishes[article.key])
        if is_changed and outcomes[article.key] == Outcome.UNCHANGED:
            outcomes[article.key] = Outcome.RESTATED
    return Report(outcomes, find_mismatches(items, before, outcomes))


def _set_details(article: Article, sent: Sent) -> bool:
    """Store the urgency, link and section. Return whether any has changed."""
    is_changed = False
    if sent.is_urgent is not None and sent.is_urgent != article.is_urgent:
        set_urgent(article, sent.is_urgent)
        is_changed = True
    if sent.url is not None or sent.section is not None:
        is_changed |= set_placement(article, sent.url, sent.section)
    return is_changed


def _is_last(item: Item, has_id: bool) -> bool:
    """With nothing to order it by, it is the sender's last word, like a pasted update."""
    wire_status = item.wire_status
    is_ordered = wire_status and (wire_status.version is not None or wire_status.issued_at)
    return has_id and not is_ordered
