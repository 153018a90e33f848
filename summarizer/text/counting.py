"""The three ways to measure a summary. `static/desk/counting.js` is the browser's twin."""

import re
from enum import StrEnum
from functools import lru_cache

import regex

_GRAPHEME = regex.compile(r"\X")
_MAY_JOIN = re.compile(r"[^\n -~\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uff01-\uff5e]")
"""Each of the other characters is a grapheme by itself, and most texts have only those."""
# ASCII, accented Latin letters (not × and ÷, which signs set full-width) and half-width forms.
_HALF_WIDTH = regex.compile(
    r"[\x00-\x7f\xa5\xc0-\xd6\xd8-\xf6\xf8-\u024f\u1e00-\u1eff\uff61-\uffdc\uffe8-\uffee]"
)
# The marks in ｶﾞ and ﾊﾟ join the character before them, yet take a half cell of their own.
_HALF_WIDTH_MARK = regex.compile(r"(?<=[^\x00-\x1f])[\uff9e\uff9f]")
_DIGIT_PAIR = regex.compile(r"(?<![0-9])[0-9]{2}(?![0-9])")


class Rule(StrEnum):
    CHARACTERS = "characters"
    WIDTH = "width"
    VERTICAL = "vertical"


def graphemes(text: str) -> list[str]:
    """Split the text into what a reader sees as single characters."""
    return _GRAPHEME.findall(text) if _MAY_JOIN.search(text) else list(text)


def count(text: str, rule: Rule = Rule.CHARACTERS) -> float:
    """Return the length of `text`: an `int`, unless `width` leaves half a cell."""
    clusters = graphemes(text)
    if rule == Rule.WIDTH:
        halves = sum(1 if _HALF_WIDTH.match(cluster) else 2 for cluster in clusters)
        halves += len(_HALF_WIDTH_MARK.findall(text))
        return halves / 2 if halves % 2 else halves // 2
    if rule == Rule.VERTICAL:
        return len(clusters) - len(_DIGIT_PAIR.findall(text))
    return len(clusters)


word_length = lru_cache(maxsize=8192)(count)
"""`count`, for the short texts that the decoder measures over and over."""
