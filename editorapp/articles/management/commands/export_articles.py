import json
import os
import sys
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.core.management.base import BaseCommand

from editorapp.articles.models import Article, Dispatch, Revision
from editorapp.core.database import require_migrated

_BATCH = 500


class Command(BaseCommand):
    help = "Write the current text of every article as JSON lines, which import_articles reads."
    requires_system_checks = ()  # They would load every view.

    def handle(self, *args: Any, **options: Any) -> None:
        require_migrated()
        try:
            for row in _rows():
                self.stdout.write(json.dumps(row, ensure_ascii=False, default=datetime.isoformat))
            self.stdout.flush()
        except BrokenPipeError:  # As from `| head`. Python would flush, and fail, again on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)


def _rows() -> Iterator[dict[str, object]]:
    """In short queries, so that a slow reader holds nothing open in the database."""
    last = 0
    while articles := list(Article.objects.filter(pk__gt=last).order_by("pk")[:_BATCH]):
        last = articles[-1].pk
        current = Revision.objects.filter(article__in=articles, is_current=True)
        texts = {pk: text for pk, *text in current.values_list("article", "title", "body")}
        keys = [article.key for article in articles]
        held = {d.pk: d for d in Dispatch.objects.filter(article__in=keys) if d.is_held_back}
        for article in articles:
            if article.pk not in texts:
                continue
            title, body = texts[article.pk]
            row: dict[str, object] = {"id": article.key, "title": title, "body": body}
            if article.is_urgent:
                row["urgent"] = True
            if dispatch := held.get(article.key):  # Or a copy would be free to publish.
                for field in ("status", "embargo", "version", "issued_at"):
                    if (value := getattr(dispatch, field)) is not None:
                        row[field] = value
            yield row
