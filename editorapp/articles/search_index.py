"""An index of the characters and bigrams in each article's current text and summaries.

It is an FTS5 table on SQLite, and a table with a GIN index on PostgreSQL. It only narrows a search
down: the texts themselves decide. Backups leave it out, and `migrate` fills in what it lacks.

SQLite can remove an entry only when given the very text that made it. So change an article's
current revision, `search_text` or `summary_text` only between `remove` and `add`, under its lock.
"""

import re
from collections.abc import Collection, Iterable
from operator import concat
from typing import Any
from zlib import crc32

from django.db import connection, transaction
from django.db.models import QuerySet

from editorapp.articles.locks import lock_articles
from editorapp.articles.models import Article, Revision

_TABLE = "articles_searchindex"
_BATCH_SIZE = 500
_SEPARATORS = re.compile(r"[\x00-\x1f\x7f]")
# A Latin alphabet has too few bigrams to tell texts apart.
_ASCII_TRIGRAMS = re.compile(r"(?=([!-~]{3}))")


def find(words: Iterable[str], limit: int) -> list[int] | None:
    """Return the newest revisions that may have all the words, or None if the index cannot tell."""
    grams = {gram for word in words for part in _clean(word).split() for gram in _grams(part)}
    if not grams:
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(
                f"SELECT rowid FROM {_TABLE} WHERE {_TABLE} MATCH %s ORDER BY 1 DESC LIMIT %s",
                [" ".join(f'"{gram}"' for gram in grams), limit],
            )
        else:
            cursor.execute(
                "SELECT found FROM articles_search(%s) AS found ORDER BY found DESC LIMIT %s",
                [_as_array(grams), limit],
            )
        return [revision_id for (revision_id,) in cursor.fetchall()]


def add(article_ids: Collection[int]) -> None:
    """Index those of the articles that have no entry."""
    missing = _current(article_ids).exclude(pk__in=_indexed(article_ids))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {_TABLE} (rowid, grams) VALUES (%s, %s)", _rows(missing))


def remove(article_ids: Collection[int]) -> None:
    """Remove the articles' entries."""
    indexed = _indexed(article_ids)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(
                f"INSERT INTO {_TABLE} ({_TABLE}, rowid, grams) VALUES ('delete', %s, %s)",
                _rows(Revision.objects.filter(pk__in=indexed)),
            )
        else:
            cursor.execute(f"DELETE FROM {_TABLE} WHERE rowid = ANY(%s)", [indexed])


@transaction.atomic
def erase(article_ids: Collection[int]) -> None:
    """Remove the articles from the index, and empty their `search_text` and `summary_text`.

    Call it under their locks, before changing them otherwise. On SQLite it rewrites the whole
    index, where removed entries would linger, so give it many at once. The freed pages keep their
    bytes unless `secure_delete` is on, or until `VACUUM`.
    """
    remove(article_ids)
    Revision.objects.filter(article__in=article_ids).update(search_text="")
    Article.objects.filter(pk__in=article_ids).update(summary_text="")
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(f"INSERT INTO {_TABLE} ({_TABLE}) VALUES ('optimize')")


def fill(**signal: Any) -> None:
    """Index every article that has no entry, as after an upgrade or a restore."""
    if _TABLE not in connection.introspection.table_names():  # Migrated to an earlier state.
        return
    if not Article.objects.exists():  # `flush` empties only the models' tables.
        _clear()
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT rowid FROM {_TABLE}")
        indexed = {revision_id for (revision_id,) in cursor.fetchall()}
    current = Revision.objects.filter(is_current=True).values_list("pk", "article")
    article_ids = [article_id for pk, article_id in sorted(current) if pk not in indexed]
    for start in range(0, len(article_ids), _BATCH_SIZE):
        with transaction.atomic():
            batch = article_ids[start : start + _BATCH_SIZE]
            lock_articles(pk__in=batch)
            add(batch)


def _clear() -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(f"INSERT INTO {_TABLE} ({_TABLE}) VALUES ('delete-all')")
        else:
            cursor.execute(f"DELETE FROM {_TABLE}")


def _current(article_ids: Collection[int]) -> QuerySet[Revision]:
    return Revision.objects.filter(article__in=article_ids, is_current=True)


def _indexed(article_ids: Collection[int]) -> list[int]:
    """Return the ids of the articles' current revisions that have an entry."""
    if not (ids := list(_current(article_ids).values_list("pk", flat=True))):
        return []
    placeholders = ", ".join(["%s"] * len(ids))
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT rowid FROM {_TABLE} WHERE rowid IN ({placeholders})", ids)
        return [revision_id for (revision_id,) in cursor.fetchall()]


def _rows(revisions: QuerySet[Revision]) -> list[tuple[int, str]]:
    """Return the entries in order, since FTS5 starts a new segment whenever an id goes down."""
    encode = " ".join if connection.vendor == "sqlite" else _as_array
    texts = revisions.values_list("pk", "search_text", "article__summary_text")
    return sorted((pk, encode(_grams(_clean(f"{text} {more}")))) for pk, text, more in texts)


def _clean(text: str) -> str:
    """Return the text with only characters that FTS5 takes as parts of a token, and spaces."""
    return _SEPARATORS.sub(" ", text).replace('"', "`").replace("'", "`")


def _grams(text: str) -> set[str]:
    return {*text, *map(concat, text, text[1:]), *_ASCII_TRIGRAMS.findall(text)}


def _as_array(grams: Iterable[str]) -> str:
    """Return the grams' hashes as an array of integers, which GIN compares faster than text."""
    return "{" + ",".join([str(crc32(gram.encode()) >> 1) for gram in grams]) + "}"
