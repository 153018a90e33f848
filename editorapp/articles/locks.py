"""Locking articles. Whoever changes an article, its claims or its summaries holds its lock."""

from collections.abc import Collection

from django.db import connection
from django.db.models import Q

from editorapp.articles.models import Article
from editorapp.core.locks import lock_names, lock_rows


def lock_articles(*conditions: Q, **lookups: object) -> None:
    """Lock the articles that match. Read whatever the change depends on afterwards."""
    if connection.features.has_select_for_update:
        articles = Article.objects.filter(*conditions, **lookups)
        list(lock_rows(articles).order_by("pk").values_list("pk"))


def lock_keys(keys: Collection[str]) -> None:
    """Lock the articles with these keys, whether or not they have been stored yet."""
    lock_names(f"article {key}" for key in keys)
    lock_articles(key__in=keys)
