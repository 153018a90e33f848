"""Words that a newsroom always writes in place of others, as 逝去 for 死去 or a space for 、.

The network goes on reading and copying the article's word, and only its spelling changes. So a
handful of examples is enough, and a house word appears only where the ordinary one would have.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from summarizer.text.form import Form
from summarizer.text.words import Word

MAX_PARTS = 4
"""MeCab may split a house word."""
ALONE, ANYWHERE = "alone", "anywhere"


class HouseWord(NamedTuple):
    form: str
    key: str
    """The key of the word that it replaces."""
    spelling: str
    place: str = ALONE
    """`ANYWHERE` if it is also used within compounds."""


def spellings(house_words: Iterable[HouseWord], form: Form) -> dict[str, HouseWord]:
    return {word.key: word for word in house_words if word.form == form}


def with_house_spelling(word: Word, house: dict[str, HouseWord]) -> Word:
    return word._replace(text=house[word.key].spelling) if word.key in house else word


def in_compound(words: Sequence[Word], at: int) -> bool:
    """Return whether the word is in a compound: 死亡事故, 再逮捕 or 西日本, but not 3人死亡."""
    is_name = "固有名詞" in words[at].tag
    before = [w for w in words[max(0, at - 1) : at] if is_name or w.tag.startswith("接頭辞")]
    neighbours = [*before, *words[at + 1 : at + 2]]
    return _is_nominal(words[at]) and any(map(_is_nominal, neighbours))


def restore_compounds(words: Sequence[Word], house: dict[str, HouseWord]) -> list[Word]:
    """Restore the ordinary word wherever a house word would change a compound."""
    return [
        word._replace(text=word.key)
        if word.key in house and house[word.key].place == ALONE and in_compound(words, at)
        else word
        for at, word in enumerate(words)
    ]


def to_ordinary_keys(
    summary: Sequence[Word], article: Sequence[Word], house: dict[str, HouseWord]
) -> list[Word]:
    """Give each house word in the summary the key and tags of the word that it replaces."""
    originals = {word.key: word for word in reversed(article)}
    standing_for = {
        word.spelling: word.key
        for word in sorted(house.values(), key=lambda word: word.key in originals)
        if word.key in originals or word.spelling not in originals
    }
    words, start = [], 0
    while start < len(summary):
        word, size = summary[start], 1
        for parts in range(1, min(MAX_PARTS, len(summary) - start) + 1):
            text = "".join(part.text for part in summary[start : start + parts])
            if key := standing_for.get(text):
                word, size = originals.get(key, word)._replace(text=text, key=key), parts
        words.append(word)
        start += size
    return words


def _is_nominal(word: Word) -> bool:
    return word.tag.startswith(("名詞", "接尾辞-名詞的", "接頭辞"))
