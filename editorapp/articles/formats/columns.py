"""What the columns of a table, or the fields of a JSON row, may be called."""

import re
from collections.abc import Sequence
from functools import lru_cache

from editorapp.articles.formats.words import fold, quote

_NAMES = {
    "id": "id 記事id articleid",
    "title": "title 見出し 見出 タイトル headline",
    "body": "body 本文 記事本文",
    "urgent": "urgent 至急 緊急 速報",
    "status": "status pubstatus 状態 ステータス",
    "embargo": "embargo embargoed embargoeduntil embargodate embargotime エンバーゴ "
    "解禁 解禁日 解禁日時 解禁時刻 解禁時間",
    "version": "version revision 版 版数 バージョン",
    "issued_at": "issuedat 配信日時",
}
# These count only for a field that has none of the names above.
_FALLBACK_NAMES = {
    "id": "newsid storyid guid 記事番号 管理番号 識別子",
    "title": "主見出し 記事見出し 記事タイトル 題名 表題 件名",
    "body": "text content bodytext articlebody article 記事 内容 テキスト",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}
_FALLBACKS = {name: field for field, names in _FALLBACK_NAMES.items() for name in names.split()}
_MAX_NAME_LENGTH = 60
_ONE_EMBARGO = 'Give the date, time and any zone in one column, called "embargo" or "解禁日時".'
NO_BODY = (
    'Name the columns in a row above the articles: "body" or "本文", and "title" and "id" if any.'
)


def field_of(name: str) -> str | None:
    bare = _bare(name[:_MAX_NAME_LENGTH])
    return _FIELDS.get(bare) or _FALLBACKS.get(bare)


def find_columns(names: Sequence[str]) -> dict[str, int]:
    """Return each field's column. Raise `ValueError` if two have an equal claim to one."""
    found: dict[str, int] = {}
    for fields in (_FIELDS, _FALLBACKS):
        settled = set(found)
        for index, name in enumerate(names):
            field = fields.get(_bare(name[:_MAX_NAME_LENGTH]))
            if field and field not in settled and found.setdefault(field, index) != index:
                first = quote(names[found[field]])
                remedy = _ONE_EMBARGO if field == "embargo" else "Rename one."
                raise ValueError(f"both {first} and {quote(name)} could be the {field}. {remedy}")
    if "body" in found and "embargo" not in found:  # To pass one over could publish too early.
        for name in names:
            if re.search("解禁|エンバーゴ|embargo", fold(name)):
                raise ValueError(f"{quote(name)} may be an embargo. {_ONE_EMBARGO}")
    return found


@lru_cache(maxsize=1024)
def _bare(name: str) -> str:
    return re.sub(r"""\((?:必須|任意|required|optional)\)|[\s\ufeff_*#:"'-]""", "", fold(name))
