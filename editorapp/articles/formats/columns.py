"""What the columns of a table, or the fields of a JSON row, may be called."""

import re
from collections.abc import Sequence
from functools import lru_cache

from editorapp.articles.formats.sendings import folded, quoted

# The second group of names counts only where none of the first is present.
_NAMES = {
    "id": ("id 記事id articleid", "newsid storyid guid 記事番号 管理番号 識別子"),
    "title": (
        "title 見出し 見出 タイトル headline",
        "主見出し 記事見出し 記事タイトル 題名 表題 件名",
    ),
    "body": ("body 本文 記事本文", "text content bodytext articlebody article 記事 内容 テキスト"),
    "urgent": ("urgent 至急 緊急 速報", ""),
    "status": ("status pubstatus 状態 ステータス", ""),
    "embargo": (
        "embargo embargoed embargoeduntil embargodate embargotime エンバーゴ "
        "解禁 解禁日 解禁日時 解禁時刻 解禁時間",
        "",
    ),
    "version": ("version revision 版 版数 バージョン", ""),
    "issued_at": ("issuedat 配信日時", ""),
}
_MEANINGS = {
    name: (field, rank)
    for field, groups in _NAMES.items()
    for rank, names in enumerate(groups)
    for name in names.split()
}
_ONE_EMBARGO = 'Give the date, time and any zone in one column, called "embargo" or "解禁日時".'
NO_BODY = (
    'Name the columns in a row above the articles: "body" or "本文", and "title" and "id" if any.'
)


def field_of(name: str) -> str | None:
    return _meaning(name[:60])[0]


def columns_of(names: Sequence[str]) -> dict[str, int]:
    """Where each field is. Raises `ValueError` if two columns have an equal claim to one."""
    meanings = [_meaning(name[:60]) for name in names]
    found: dict[str, int] = {}
    for wanted in (0, 1):
        for index, (field, rank) in enumerate(meanings):
            if field and rank == wanted:
                first = found.setdefault(field, index)
                if first != index and meanings[first] == (field, rank):
                    remedy = _ONE_EMBARGO if field == "embargo" else "Rename one."
                    raise ValueError(
                        f"both {quoted(names[first])} and {quoted(names[index])} "
                        f"could be the {field}. {remedy}"
                    )
    if "body" in found and "embargo" not in found:  # To pass one over could publish too early.
        for name in names:
            if re.search("解禁|エンバーゴ|embargo", folded(name)):
                raise ValueError(f"{quoted(name)} may be an embargo. {_ONE_EMBARGO}")
    return found


@lru_cache(maxsize=1024)
def _meaning(name: str) -> tuple[str | None, int]:
    bare = re.sub(r"""\((?:必須|任意|required|optional)\)|[\s\ufeff_*#:"'-]""", "", folded(name))
    return _MEANINGS.get(bare, (None, 0))
