"""Japanese text as the words that a summary is assembled from."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import MeCab
import unidic_lite

from summarizer.text.counting import graphemes

WIDE_SPACE = "\u3000"
NUMBER_TAG = "名詞-数詞"

# One character for one, so that an offset in the folded text is an offset in the original.
# Control characters become spaces because MeCab stops reading at NUL.
_FOLD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(
    [*range(0x20), *range(0x7F, 0xA1), 0x200B, 0x2028, 0x2029, 0xFEFF], 0x20
)
_SIGN = r"(?:マイナス|[▲△−]|(?<=[はがで比温、])-)?"
_IN_DIGITS = r"(?:\d+[十百千万億兆]*(?:[.,・･:/~〜対‐―—−-](?=\d))?)+"
_IN_KANJI = r"{0}(?:・?{0})+".format("[〇一二三四五六七八九十百千万億兆]")
AMOUNT = re.compile(f"{_SIGN}(?:(?P<digits>{_IN_DIGITS})|{_IN_KANJI})")
"""In folded text: `1万5,000`, `▲1・5`, `3―1` or `二十八兆`. Any part of one is another number."""
_UNTAGGED_COUNTERS = ("%", "℃", "分", "年度")
_SPACE_IN_LATIN = re.compile(r"(?<=[0-9A-Za-zÀ-ɏ]) (?=[0-9A-Za-zÀ-ɏ])")
_local = threading.local()


class Word(NamedTuple):
    text: str
    """Exactly as written. This is what gets copied."""
    key: str
    """Width-folded, for matching only."""
    tag: str
    """UniDic part of speech, levels joined by `-`."""
    inflection: str


class Morpheme(NamedTuple):
    start: int
    end: int
    tag: str
    inflection: str
    lemma: str = ""
    """Empty for a word that the dictionary lacks."""


def fold(text: str) -> str:
    """Full-width ASCII as half-width, and control characters as spaces. The length is kept."""
    return text.translate(_FOLD)


def find(word: str, text: str) -> int:
    """Like `text.find(word)`, in either width, and never within a number: 13人 has no 3人."""
    word, text, at = fold(word), fold(text), -1
    while (at := text.find(word, at + 1)) >= 0:
        edges = (text[max(0, at - 1) : at + 1], text[at + len(word) - 1 : at + len(word) + 1])
        if not any(len(edge) == 2 and edge.isdigit() for edge in edges):
            break
    return at


def morphemes(text: str) -> Iterator[Morpheme]:
    """UniDic short units, as MeCab finds them. ASCII spaces are passed over."""
    if not hasattr(_local, "tagger"):  # A tagger is not thread-safe.
        _local.tagger = MeCab.Tagger(f'-r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}"')
    text = text.replace("\0", " ")
    found, position = [], 0
    node = _local.tagger.parseToNode(text)
    while node:  # Read to the end at once: the next parse frees these nodes.
        if surface := node.surface:
            start = text.index(surface, position)
            position = start + len(surface)
            fields = node.feature.split(",", 8)
            tag = "-".join(level for level in fields[:3] if level != "*")
            lemma = fields[7] if len(fields) > 7 else ""
            found.append(Morpheme(start, position, tag, fields[5], lemma))
        node = node.next
    return iter(found)


def split(text: str) -> list[Word]:
    """Morphemes, joined wherever taking only a part would falsify the text.

    An amount stays with its counter (`1万5,000円`), a Latin name with its spaces (`Windows 11`),
    and a character with its combining marks. Every other run of spaces is one word.
    """
    return list(_split(text))


@lru_cache(maxsize=256)  # Choosing a draft looks at each candidate several times.
def _split(text: str) -> tuple[Word, ...]:
    folded = fold(text)
    cuts = set(accumulate(map(len, graphemes(text))))
    amounts = list(AMOUNT.finditer(folded))
    for amount in amounts:
        cuts.difference_update(range(amount.start() + 1, amount.end()))
    for space in _SPACE_IN_LATIN.finditer(folded):
        cuts.difference_update((space.start(), space.end()))
    in_digits = {amount.start() for amount in amounts if amount["digits"]}
    number_ends = {amount.end() for amount in amounts}

    units: list[Morpheme] = []
    for unit in morphemes(folded):
        if unit.tag == NUMBER_TAG:
            number_ends.add(unit.end)
        last = units[-1] if units else None
        is_counter = (
            "助数詞" in unit.tag
            or unit.tag.startswith("接尾辞-名詞的")
            or folded[unit.start : unit.end] in _UNTAGGED_COUNTERS
        )
        if last and (last.end not in cuts or (is_counter and unit.start in number_ends)):
            units[-1] = last._replace(end=unit.end)
            continue
        if last and last.end < unit.start:
            units.append(Morpheme(last.end, unit.start, "空白", "*"))
        units.append(unit)

    words: list[Word] = []
    for start, end, tag, inflection, _ in units:
        if folded[start:end].isspace():
            if words and words[-1].key != WIDE_SPACE:
                plain_space = text[start] == " "
                words.append(Word(" " if plain_space else WIDE_SPACE, WIDE_SPACE, "空白", "*"))
            continue
        key = unicodedata.normalize("NFKC", folded[start:end])
        written = "".join(" " if fold(char) == " " else char for char in text[start:end])
        words.append(Word(written, key, NUMBER_TAG if start in in_digits else tag, inflection))
    return tuple(words)
