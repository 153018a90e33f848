"""Telling another story from a new text of the same one."""

import re
from functools import lru_cache

from summarizer.checks.parsed_text import normalised
from summarizer.corpus import Article as Content

OPENING_LENGTH = 600
"""How much of a body is compared. Any two long texts have many words in common."""
_MIN_SHARE = 0.3
_MIN_TERMS = 3
"""In a very short text, a place name alone would make up that share."""
# Every pair of kanji or katakana, and words in other scripts. Hiragana and short words are grammar.
_TERM = re.compile(r"(?=([ァ-ヺー々一-鿿]{2}))|([^\W\d_ぁ-ヿ々一-鿿]{4,})")


def is_unrelated(one: Content, other: Content) -> bool:
    """Tell whether two texts share nearly nothing: not their headline, and few of their terms."""
    if (one.title and one.title == other.title) or is_same_opening(one, other):
        return False
    fewer, more = sorted((terms(one), terms(other)), key=len)
    return len(fewer & more) < max(_MIN_SHARE * len(fewer), min(_MIN_TERMS, len(fewer)))


def is_same_opening(one: Content, other: Content) -> bool:
    return one.body[:OPENING_LENGTH] == other.body[:OPENING_LENGTH]


@lru_cache(maxsize=64)
def terms(text: Content) -> set[str]:
    opening = normalised(f"{text.title}\n{text.body[:OPENING_LENGTH]}")
    return {pair or word for pair, word in _TERM.findall(opening)}
