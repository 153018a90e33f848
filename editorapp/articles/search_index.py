"""An index of the characters and bigrams in each article's current text and summaries.

It is an FTS5 table on SQLite, and a table with a GIN index on PostgreSQL. It only narrows a search
down: the texts themselves decide. Making an entry costs as much as storing the article, so a large
import leaves its revisions in a backlog, which the import worker indexes afterwards. Backups leave
the index out, and `migrate` puts what it lacks in the backlog.

SQLite can remove an entry only when given the very text that made it. So change an article's
current revision, `search_text` or `summary_text` only between `remove` and `add`, under its lock.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from operator import concat
from typing import Any
from zlib import crc32

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.utils import timezone

from editorapp.articles.locks import lock_articles
from editorapp.articles.models import Article, Revision, UnindexedRevision

_TABLE = "articles_searchindex"
_MAX_AT_ONCE = 20
_BATCH_SIZE, _BATCH_CHARACTERS = 100, 100_000
_IMPORT_OVER_AFTER = timedelta(seconds=3)
_SEPARATORS = re.compile(r"[\x00-\x1f\x7f]")
# A Latin alphabet has too few bigrams to tell texts apart.
_ASCII_TRIGRAMS = re.compile(r"(?=([!-~]{3}))")


def find(words: Iterable[str], limit: int) -> list[int] | None:
    """Return the newest indexed revisions that may have all the words, or None if any may."""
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


def add_new(revisions: Sequence[Revision]) -> None:
    """Index revisions that have just been stored, or put them in the backlog if they are many."""
    if len(revisions) <= _MAX_AT_ONCE:
        add([revision.article_id for revision in revisions])
    else:
        _add_to_backlog(revision.pk for revision in revisions)


def index_next_batch() -> bool:
    """Index the oldest of the backlog. Return False if it is empty, or still growing."""
    backlog = UnindexedRevision.objects.order_by("pk")
    latest = backlog.values_list("revision__received_at", flat=True).last()
    if latest is None or abs(timezone.now() - latest) < _IMPORT_OVER_AFTER:
        return False
    oldest = backlog.values_list("pk", "revision__article", Length("revision__search_text"))
    article_by_revision, room = {}, _BATCH_CHARACTERS
    for revision_id, article_id, length in oldest[:_BATCH_SIZE]:
        article_by_revision[revision_id] = article_id
        if (room := room - length) <= 0:
            break
    with transaction.atomic():
        lock_articles(pk__in=article_by_revision.values())
        add(article_by_revision.values())
        backlog.filter(pk__in=article_by_revision).delete()
    return True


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


def note_missing(**signal: Any) -> None:
    """Put every article that has no entry in the backlog, as after an upgrade or a restore."""
    if UnindexedRevision._meta.db_table not in connection.introspection.table_names():
        return  # Migrated to an earlier state.
    if not Article.objects.exists():  # `flush` empties only the models' tables.
        _clear()
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT rowid FROM {_TABLE}")
        indexed = {revision_id for (revision_id,) in cursor.fetchall()}
    current = Revision.objects.filter(is_current=True).values_list("pk", flat=True)
    _add_to_backlog(set(current) - indexed)


def _add_to_backlog(revision_ids: Iterable[int]) -> None:
    rows = (UnindexedRevision(revision_id=revision_id) for revision_id in revision_ids)
    UnindexedRevision.objects.bulk_create(rows, batch_size=5000, ignore_conflicts=True)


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
