"""Status, embargo and version, in the words that senders use for them."""

from dataclasses import replace

from editorapp.articles.formats.dates import parse_datetime
from editorapp.articles.formats.words import code_of, parse_whole_number, quote
from editorapp.articles.incoming import Incoming, Item, Notice, Order, WireStatus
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


def parse_status(term: str) -> Status | None:
    return _STATUSES.get(code_of(term))


def parse_wire_status(
    status: str, embargo: str | None, version: str, issued: str
) -> tuple[WireStatus, str]:
    """Return the status, and any doubt to report. Whatever is in doubt is withheld.

    An empty `embargo` is one with no end, and a date alone lasts through that day.
    """
    doubt = ""
    known = parse_status(status) if status.strip() else Status.USABLE
    until = parse_datetime(embargo, end_of_day=True) if embargo else None
    if known is None:
        known, doubt = Status.WITHHELD, f"the status {quote(status)} is unknown"
    elif until and code_of(status) in _EMBARGOED.split():
        known = Status.USABLE
    elif embargo is not None and not until and known != Status.CANCELLED:
        known = Status.WITHHELD
        if embargo.strip():
            doubt = f"the embargo {quote(embargo)} is not a time such as 2030-01-31 09:00"
    return WireStatus(known, until, parse_whole_number(version), parse_datetime(issued)), doubt


def merge_items(first: Item, second: Item) -> Item:
    """Return the later of two items with one key. A notice keeps the text, unless it cancels."""
    earlier, later = (second, first) if _precedes(second, first) else (first, second)
    is_cancelled = later.wire_status and later.wire_status.status == Status.CANCELLED
    if isinstance(later, Notice) and isinstance(earlier, Incoming) and not is_cancelled:
        return replace(earlier, wire_status=later.wire_status)
    return later


def _precedes(one: Item, other: Item) -> bool:
    if not one.wire_status or not other.wire_status:
        return other.wire_status is not None
    order = one.wire_status.order_against(other.wire_status)
    if order in (Order.SAME, Order.UNKNOWN):
        return other.wire_status.status == Status.CANCELLED
    return order == Order.EARLIER
