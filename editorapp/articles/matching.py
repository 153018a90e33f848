"""Finding the stored article that an item is a text of. Its id alone does not always tell."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from django.db.models.functions import Left

from editorapp.articles.incoming import Incoming, Item, Notice, ParseResult
from editorapp.articles.keys import APART, IN_FEED, fit_key
from editorapp.articles.likeness import OPENING_LENGTH, is_same_opening, is_unrelated
from editorapp.articles.models import Article, Revision, Status
from summarizer.corpus import Article as Content

_QUERY_SIZE = 500

Openings = Mapping[str, Content]
"""By key, the headline and the start of the body of an article's current text."""


def read_openings(keys: Iterable[str]) -> dict[str, Content]:
    wanted, found = list(set(keys)), {}
    for start in range(0, len(wanted), _QUERY_SIZE):
        articles = Article.objects.filter(key__in=wanted[start : start + _QUERY_SIZE])
        stored = dict(articles.values_list("pk", "key"))
        current = Revision.objects.filter(article__in=stored, is_current=True)
        for pk, *text in current.values_list("article", "title", Left("body", OPENING_LENGTH)):
            found[stored[pk]] = Content(*text)
    return found


def story_in(item: Item) -> Content | None:
    """Return the item's text, unless it has none or only tells of a cancellation."""
    is_cancelled = item.wire_status and item.wire_status.status == Status.CANCELLED
    return None if isinstance(item, Notice) or is_cancelled else Content(item.title, item.body)


def with_key(item: Item, key: str) -> Item:
    if key == item.key:
        return item
    return replace(item, id=key) if isinstance(item, Incoming) else replace(item, key=key)


def key_apart(item: Incoming) -> str:
    """Return the item's key as a new article. It is the same whenever this text comes again."""
    return fit_key(f"{item.key}{APART}{item.checksum[:8]}")


def possible_keys(parsed: ParseResult) -> set[str]:
    """Return the keys whose openings `match` needs."""
    keys = {key for item in parsed.items for key in (item.key, *parsed.aliases.get(item.key, ()))}
    return keys | {key_apart(item) for item in parsed.items if isinstance(item, Incoming)}


def match(parsed: ParseResult, stored: Openings) -> list[Item]:
    """Return the items, each under the key that its story is stored by. No two get the same."""
    keys = _erased_aliases(parsed)
    if not stored and not keys:
        return parsed.items
    taken = {*(item.key for item in parsed.items), *keys.values()}
    # Exact matches first, so that a story's own text is never passed over for a likeness.
    for is_exact in (True, False):
        for item in parsed.items:
            aliases = parsed.aliases.get(item.key, ())
            if item.key not in keys and (key := _find(item, aliases, stored, taken, is_exact)):
                keys[item.key] = key
                taken.add(key)
    return [with_key(item, keys.get(item.key, item.key)) for item in parsed.items]


def _erased_aliases(parsed: ParseResult) -> dict[str, str]:
    """Map items' keys to those that their stories were erased under, so that none comes back."""
    sent = {item.key for item in parsed.items}
    owners = {
        alias: key
        for key, aliases in parsed.aliases.items()
        for alias in aliases
        if alias not in sent and alias != aliases[-1]  # The bare id may be another story's.
    }
    erased = Article.objects.exclude(erased_at=None).filter(is_key_reusable=False).only("key")
    return {owners[alias]: alias for alias in erased.in_bulk(list(owners), field_name="key")}


def _find(
    item: Item, aliases: Sequence[str], stored: Openings, taken: set[str], is_exact: bool
) -> str | None:
    """Return the key of the item's story, among its own and those aliases that are not taken."""
    free = [key for key in aliases if key not in taken]
    longer = [key for key in free if key.startswith(item.key + IN_FEED)]
    for key in (key_apart(item), *longer) if isinstance(item, Incoming) else longer:
        if key in stored and key not in taken:  # These keys can mean no other story.
            return key
    story = story_in(item)
    for key in (item.key, *free):
        if (old := stored.get(key)) is None:
            continue
        if story is None:
            if key == item.key or not is_exact:
                return key
        elif _is_same(story, old) if is_exact else _is_update(story, old):
            return key
    if not is_exact and free and story and _is_shared_id(item.key, story, stored):
        return free[0]
    return None


def _is_same(story: Content, old: Content) -> bool:
    return story.title == old.title and is_same_opening(story, old)


def _is_update(story: Content, old: Content) -> bool:
    """Tell whether the headline or the body is the same, and the other alike."""
    if story.title and story.title == old.title:
        return not is_unrelated(Content("", story.body), Content("", old.body))
    titles = Content("", story.title), Content("", old.title)
    return is_same_opening(story, old) and not is_unrelated(*titles)


def _is_shared_id(key: str, story: Content, stored: Openings) -> bool:
    """Tell whether another story has the key, and its feed has been seen to share this id out."""
    is_other = key in stored and is_unrelated(story, stored[key])
    return is_other and Article.objects.filter(key__startswith=key + IN_FEED).exists()
