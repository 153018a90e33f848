"""Reading what is stored under the keys of some items."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields, replace

from django.db.models import Q

from editorapp.articles.formats.html_bodies import as_plain
from editorapp.articles.formats.plain import without_preamble
from editorapp.articles.incoming import Incoming, Item, WireStatus
from editorapp.articles.matching import story_in
from editorapp.articles.models import Article, Dispatch, ErasedText, Revision
from editorapp.articles.outcomes import Known
from summarizer.corpus import Article as Content

WIRE_FIELDS = [field.name for field in fields(WireStatus)]
_MAY_NEED_CLEANING = (
    Q(body__contains="<")
    | Q(body__contains="[")
    | Q(title__contains="<")
    | Q(title__contains="://")
    | Q(title__startswith="20")
)


def read_known(batch: Sequence[Item], *, is_exact: bool = False) -> dict[str, Known]:
    """Return what is stored for each item.

    Unless `is_exact`, a text that was stored with its markup counts as the item that it gives when
    it is cleaned. Otherwise an old file would read as a new text, and undo a correction.
    """
    checksums = [item.checksum for item in batch if isinstance(item, Incoming)]
    erased = dict(ErasedText.objects.filter(pk__in=checksums).values_list("pk", "key"))
    known = {item.key: Known(erased_checksums=erased) for item in batch}
    # No join: until a growing table has been analysed, PostgreSQL would read all of it.
    articles = Article.objects.filter(key__in=known)
    keys, reusable = {}, set()
    for pk, key, url, section, erased_at, is_key_reusable in articles.values_list(
        "pk", "key", "url", "section", "erased_at", "is_key_reusable"
    ):
        keys[pk] = key
        if is_key_reusable:
            reusable.add(key)
        known[key] = replace(known[key], url=url, section=section, is_erased=bool(erased_at))
    stored = Revision.objects.filter(article__in=keys).order_by("number")
    for article_id, checksum in stored.values_list("article", "checksum"):
        known[keys[article_id]].checksums.append(checksum)
    for key, *values in Dispatch.objects.filter(pk__in=known).values_list("pk", *WIRE_FIELDS):
        known[key].wire_status = WireStatus(*values)
    if keys and not is_exact:
        _count_cleaned_texts(batch, known, keys)
    for item in batch:
        if item.key in reusable and _is_new_story(item, known[item.key]):
            known[item.key] = Known(erased_checksums=erased, takes_key=True)
    return known


def _is_new_story(item: Item, known: Known) -> bool:
    is_new_text = isinstance(item, Incoming) and item.checksum not in known.checksums
    return is_new_text and story_in(item) is not None


def _count_cleaned_texts(
    batch: Sequence[Item], known: dict[str, Known], keys: dict[int, str]
) -> None:
    texts = {item.key: item for item in batch if isinstance(item, Incoming)}
    unseen = {key for key, text in texts.items() if text.checksum not in known[key].checksums}
    ids = [pk for pk, key in keys.items() if key in unseen]
    stored = Revision.objects.filter(_MAY_NEED_CLEANING, article__in=ids)
    for pk, checksum, *old in stored.values_list("article", "checksum", "title", "body"):
        text, checksums = texts[keys[pk]], known[keys[pk]].checksums
        with suppress(ValueError):
            if without_preamble(as_plain(Content(*old))) == (text.title, text.body):
                checksums[:] = [text.checksum if one == checksum else one for one in checksums]
