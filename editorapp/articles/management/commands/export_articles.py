import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.core.management.base import BaseCommand

from editorapp.articles.models import Dispatch, Revision, Status
from editorapp.core.database import require_migrated

_BATCH_SIZE = 500


class Command(BaseCommand):
    help = "Write the current text of every article as JSON lines, which import_articles reads."
    requires_system_checks = ()  # They would load every view.

    def handle(self, *args: Any, **options: Any) -> None:
        require_migrated()
        for row in _rows():
            self.stdout.write(json.dumps(row, ensure_ascii=False, default=datetime.isoformat))


def _rows() -> Iterator[dict[str, object]]:
    """Yield a row for each article. Short queries keep a slow reader from holding one open."""
    current = Revision.objects.filter(is_current=True).select_related("article__dispatch")
    current = current.defer("search_text").order_by("article_id")
    last_id = 0
    while revisions := list(current.filter(article_id__gt=last_id)[:_BATCH_SIZE]):
        last_id = revisions[-1].article_id
        yield from map(_row, revisions)


def _row(revision: Revision) -> dict[str, object]:
    article = revision.article
    row: dict[str, object] = {"id": article.key, "title": revision.title, "body": revision.body}
    if article.url:
        row["url"] = article.url
    if article.section:
        row["section"] = article.section
    if article.is_urgent:
        row["urgent"] = True
    if hasattr(article, "dispatch"):
        row |= _restrictions(article.dispatch)
    return row


def _restrictions(dispatch: Dispatch) -> dict[str, object]:
    """Return the fields without which a copy would go out at another time than the original."""
    if not (dispatch.is_held_back or dispatch.expiry or dispatch.embargo_line):
        return {}
    status = Status.USABLE if dispatch.is_lifted else dispatch.status
    fields = {
        "status": Status.WITHHELD if dispatch.is_withheld and not dispatch.is_cancelled else status,
        "embargo": dispatch.embargo_end,
        "expires": dispatch.expiry,
        "version": dispatch.version,
        "issued_at": dispatch.issued_at,
    }
    return {name: value for name, value in fields.items() if value is not None}
