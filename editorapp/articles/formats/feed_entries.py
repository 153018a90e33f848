"""From a feed's entries to items. Feeds give one id to several stories, or none to any."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from editorapp.articles.formats.dates import parse_datetime
from editorapp.articles.formats.limits import check_count
from editorapp.articles.formats.statuses import parse_status
from editorapp.articles.formats.wire import WireItem, collect_items
from editorapp.articles.formats.words import quote
from editorapp.articles.incoming import Incoming, ParseResult, StrOrPromise
from editorapp.articles.keys import IN_FEED, fit_key
from editorapp.articles.likeness import is_unrelated
from editorapp.articles.models import MAX_WORD_LENGTH, Status
from summarizer.corpus import Article as Content
from summarizer.errors import InputError
from summarizer.text.markup import without_shortcodes

_SLOPPY_DATE = re.compile(
    r".*\d.*|null|none|nil|undefined|nan|n/a|invalid date|-+|なし", re.I | re.S
)
_CONDITION = re.compile("解禁|以降|まで|未定|予定|(?<!午)後|embargo|until|after|tb[acd]", re.I)


@dataclass(frozen=True, eq=False)
class Entry:
    item: WireItem
    """Its `id` is the feed's guid, or else the link."""
    link: str = ""
    label: str = ""
    """What tells it from others with its id and link, if not its title."""
    shares_link: bool = False
    """Its id is only a link, which is known to be more than its own."""

    @property
    def id_with_link(self) -> str:
        is_telling = self.link and self.link != self.item.id
        return f"{self.item.id}{IN_FEED}{self.link}" if is_telling else self.item.id

    @property
    def id_with_label(self) -> str:
        """Return the id with a hash, since an id outlasts the erasure of its article."""
        digest = hashlib.sha256(self._label.encode(errors="replace")).hexdigest()
        return f"{self.item.id}{IN_FEED}{digest[:12]}"

    @property
    def aliases(self) -> tuple[str, ...]:
        """Return the ids that it may be stored under. Earlier releases did not hash the label."""
        unhashed = f"{self.item.id}{IN_FEED}{self._label}"
        return self.id_with_link, self.id_with_label, unhashed, self.item.id

    @property
    def _label(self) -> str:
        return self.label or self.item.title or self.item.body


def collect_entries(format: str, sent: Iterable[Entry], name: str) -> ParseResult:
    """Return an item for each story. Its aliases are the ids it has among other neighbours."""
    entries: list[Entry] = []
    notes: list[StrOrPromise] = []
    try:
        for entry in sent:
            check_count(len(entries) + 1, name)
            item = _without_shortcodes(entry.item)
            entries.append(replace(entry, item=_with_date_checked(item)))
    except ValueError as error:
        template = _("{name}, item {number}: {problem}")
        message = format_lazy(template, name=name, number=len(entries) + 1, problem=error)
        raise InputError(message) from error
    groups = defaultdict(list)
    for entry in entries:
        if entry.item.id:
            groups[entry.item.id].append(entry)
    ids = {entry: own for group in groups.values() for entry, own in _own_ids(group).items()}
    items = [replace(entry.item, id=ids.get(entry, "")) for entry in entries]
    for group in groups.values():
        items += _notices_for_all(group, ids)
        notes += _notes_on(group, ids)
    result = collect_items(format, items, name, newest_first=True)
    aliases = {fit_key(own): [*map(fit_key, entry.aliases)] for entry, own in ids.items()}
    return replace(result, skipped=[*result.skipped, *notes], aliases=aliases)


def _without_shortcodes(item: WireItem) -> WireItem:
    """Return the item cleaned. Without an id, it keeps the key that its text as sent gives it."""
    if (body := without_shortcodes(item.body)) == item.body:
        return item
    return replace(item, id=item.id or Incoming(item.title, item.body).key, body=body)


def _with_date_checked(item: WireItem) -> WireItem:
    """Take words in place of a date, such as 追って連絡, for an embargo that is unclear.

    A date that is only badly written holds nothing, since its one use is to order versions.
    """
    if not item.issued or not item.body or item.embargo is not None or parse_datetime(item.issued):
        return item
    date = item.issued.strip()[:MAX_WORD_LENGTH]
    is_sloppy = not date or (_SLOPPY_DATE.fullmatch(date) and not _CONDITION.search(date))
    return item if is_sloppy else replace(item, embargo=date)


def _own_ids(group: list[Entry]) -> dict[Entry, str]:
    """Return an id for each of the entries that share one. A story's versions keep the same."""
    by_link = defaultdict(list)
    first_links: dict[tuple[str, str], str] = {}
    for entry in group:  # One text under two links is one story.
        link = first_links.setdefault((entry.item.title, entry.item.body or entry.link), entry.link)
        by_link[link].append(entry)
    has_many_links = len(by_link.keys() - {""}) > 1
    ids = {}
    for entries in by_link.values():
        is_mixed = _are_different_stories(entries)
        for entry in entries:
            if entry.shares_link or (is_mixed and entry.item.body):
                ids[entry] = entry.id_with_label
            else:
                ids[entry] = entries[0].id_with_link if has_many_links else entry.item.id
    return ids


def _are_different_stories(entries: list[Entry]) -> bool:
    stories = [entry.item for entry in entries if entry.item.title and entry.item.body]
    texts = [
        Content(story.title, story.body)
        for story in stories
        if parse_status(story.status) != Status.CANCELLED  # Its text is about the cancellation.
    ]
    return any(is_unrelated(texts[0], other) for other in texts[1:])


def _notices_for_all(group: list[Entry], ids: dict[Entry, str]) -> list[WireItem]:
    """Repeat a notice that names only the shared id, for each story that it may mean."""
    notices = (e.item for e in group if ids[e] == e.item.id and e.item.status and not e.item.body)
    if (notice := next(notices, None)) is None:
        return []
    own_ids = dict.fromkeys(ids[entry] for entry in group if entry.item.body)
    return [replace(notice, id=own) for own in own_ids if own != notice.id]


def _notes_on(group: list[Entry], ids: dict[Entry, str]) -> Iterator[StrOrPromise]:
    texts = defaultdict(set)
    for entry in group:
        if entry.item.body and not entry.item.skip_reason:
            texts[ids[entry]].add((entry.item.title, entry.item.body))
    if len(texts) > 1 and not group[0].shares_link:
        template = _("{count} different stories have the id {id}. Each is an article of its own.")
        yield format_lazy(template, count=len(texts), id=quote(group[0].item.id))
    for own, versions in texts.items():
        if len(versions) > 1:
            template = _("{count} versions have the id {id}. Only the latest is read.")
            yield format_lazy(template, count=len(versions), id=quote(own))
