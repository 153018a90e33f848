"""Words that a newsroom always writes in place of others, as 逝去 for 死去 or a space for 、.

The network goes on reading and copying the article's word, and only its spelling changes. So a
handful of examples is enough, and the house word cannot turn up where the article gives no cause.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from summarizer.text.form import Form
from summarizer.text.words import Word

MOST_PARTS = 3
"""MeCab may split a house word."""


class HouseWord(NamedTuple):
    form: str
    key: str
    """Of the word that it replaces."""
    spelling: str


def spellings(house_words: Iterable[HouseWord], form: Form) -> dict[str, str]:
    return {word.key: word.spelling for word in house_words if word.form == form}


def as_written(word: Word, house: dict[str, str]) -> Word:
    return word._replace(text=house[word.key]) if word.key in house else word


def as_read(summary: Sequence[Word], article: Sequence[Word], house: dict[str, str]) -> list[Word]:
    """The summary, with each house word under the key of the word that it stands for."""
    keys = {word.key for word in article}
    standing_for = {
        spelling: key
        for key, spelling in sorted(house.items(), key=lambda pair: pair[0] in keys)
        if key in keys or spelling not in keys
    }
    words, start = [], 0
    while start < len(summary):
        word, size = summary[start], 1
        for parts in range(1, min(MOST_PARTS, len(summary) - start) + 1):
            text = "".join(part.text for part in summary[start : start + parts])
            if text in standing_for:
                word, size = word._replace(text=text, key=standing_for[text]), parts
        words.append(word)
        start += size
    return words
