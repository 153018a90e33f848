"""Status, embargo and version, in the words that senders use for them."""

import json
import re
import unicodedata
from dataclasses import replace

from editorapp.articles.formats.moments import moment_in
from editorapp.articles.incoming import LAST_VERSION, Incoming, Item, Notice, WireStatus
from editorapp.articles.models import Status

_EMBARGOED = "embargoed embargo エンバーゴ 解禁前 未解禁"
_STATUSES = {
    word: status
    for status, words in {
        Status.USABLE: "usable 使用可",
        Status.WITHHELD: f"withheld hold {_EMBARGOED} "
        "保留 使用保留 配信保留 配信停止 差止 差し止め 非公開",
        Status.CANCELLED: "canceled cancelled cancel killed kill deleted withdrawn retracted "
        "spiked 取消 取消し 取り消し 全文取消 配信取消 取消済 取消済み 削除 取り下げ",
    }.items()
    for word in words.split()
}


def folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word[:200]).strip().lower()


def code_in(term: str) -> str:
    """The last part of a QCode or a URI: `usable` for `stat:usable`."""
    return re.split("[:/#]", folded(term))[-1]


def status_in(term: str) -> Status | None:
    return _STATUSES.get(code_in(term))


def whole_number_in(text: str) -> int | None:
    found = re.fullmatch(r"([0-9]{1,19})(?:\.0+)?", folded(text))
    return int(found[1]) if found and int(found[1]) <= LAST_VERSION else None


def quoted(text: str) -> str:
    """A sender's words, fit for a message of one line."""
    shown = json.dumps(text[:200], ensure_ascii=False)
    return "".join(char if char.isprintable() or char == "\u3000" else "\ufffd" for char in shown)


def sending_of(
    status: str, embargo: str | None, version: str, issued: str
) -> tuple[WireStatus, str]:
    """With a doubt to report, if there is one. Whatever is in doubt is withheld.

    An empty `embargo` is one with no end, and a date alone lasts through that day.
    """
    doubt = ""
    known = status_in(status) if status.strip() else Status.USABLE
    until = moment_in(embargo, end_of_day=True) if embargo else None
    if known is None:
        known, doubt = Status.WITHHELD, f"the status {quoted(status)} is unknown"
    elif until and code_in(status) in _EMBARGOED.split():
        known = Status.USABLE
    elif embargo is not None and not until and known != Status.CANCELLED:
        known = Status.WITHHELD
        if embargo.strip():
            doubt = f"the embargo {quoted(embargo)} is not a time such as 2030-01-31 09:00"
    return WireStatus(known, until, whole_number_in(version), moment_in(issued)), doubt


def latest(first: Item, second: Item) -> Item:
    """Of two items with one key. Where nothing tells, a cancellation wins, or else the second."""
    earlier, later = (second, first) if _precedes(second, first) else (first, second)
    is_cancelled = later.wire_status and later.wire_status.status == Status.CANCELLED
    if isinstance(later, Notice) and isinstance(earlier, Incoming) and not is_cancelled:
        return replace(earlier, wire_status=later.wire_status)
    return later


def _precedes(one: Item, other: Item) -> bool:
    a, b = one.wire_status, other.wire_status
    if not a or not b:
        return b is not None
    if a.version is not None and b.version is not None and a.version != b.version:
        return a.version < b.version
    if a.issued_at and b.issued_at and a.issued_at != b.issued_at:
        return a.issued_at < b.issued_at
    return b.status == Status.CANCELLED
