"""A row's link and section. They are optional, so a value that will not do refuses no file."""

from collections.abc import Callable, Mapping
from typing import Any

from editorapp.articles.formats.columns import bare_name
from editorapp.articles.formats.row_statuses import is_empty
from editorapp.articles.placements import parse_link, parse_section

# The best name comes first.
_LINK_NAMES = "url 記事url link permalink リンク パーマリンク"
_SECTION_NAMES = "section セクション 面 ジャンル category categories カテゴリ カテゴリー 分類"


def take_link(others: dict[str, Any]) -> str | None:
    """Return the link among a row's other columns, and remove its column from them."""
    return _take(others, _LINK_NAMES, parse_link)


def take_section(others: dict[str, Any]) -> str | None:
    """Return the section among a row's other columns, and remove its column from them."""
    return _take(others, _SECTION_NAMES, parse_section)


def names_in(value: object) -> list[str]:
    """Return the texts of a JSON value that is a name, an object with one, or a list of either."""
    values = value if isinstance(value, list) else [value]
    names = (one.get("name") if isinstance(one, Mapping) else one for one in values)
    return [name for name in names if isinstance(name, str)]


def _take(others: dict[str, Any], names: str, parse: Callable[..., str | None]) -> str | None:
    columns = {bare_name(column): column for column in reversed(others)}
    for column in (columns[name] for name in names.split() if name in columns):
        if is_empty(others[column]):
            del others[column]
        elif found := parse(*names_in(others[column])):
            del others[column]
            return found
    return None
