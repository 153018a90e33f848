"""Japanese text as the words that a summary is assembled from."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, pairwise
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
_FOLDED = re.compile(f"[{re.escape(''.join(map(chr, _FOLD)))}]+")
_SIGN = r"(?:マイナス|[▲△−]|(?<=[はがで比温、])-)?"
_IN_DIGITS = r"(?:\d+[十百千万億兆]*(?:[.,・･:/~〜対‐―—−-](?=\d))?)+"
_IN_KANJI = r"{0}(?:・?{0})+".format("[〇一二三四五六七八九十百千万億兆]")
AMOUNT = re.compile(f"{_SIGN}(?:(?P<digits>{_IN_DIGITS})|{_IN_KANJI})")
"""In folded text: `1万5,000`, `▲1・5`, `3―1` or `二十八兆`. Any part of one is another number."""
_UNTAGGED_COUNTERS = ("%", "℃", "分", "年度")
_SPACE_IN_LATIN = re.compile(r"(?<=[0-9A-Za-zÀ-ɏ]) (?=[0-9A-Za-zÀ-ɏ])")
# One line for each morpheme, which is much faster to read than MeCab's nodes.
_LINE = r"%m\t%f[0]\t%f[1]\t%f[2]\t%f[5]\t"
_OUTPUT = rf"-O '' -F '{_LINE}%f[7]\n' -U '{_LINE}\n' -E 'EOS\n'"
_tagger_lock = threading.Lock()
"""A tagger is not thread-safe, and one for each thread would map the dictionary each time."""


class Word(NamedTuple):
    text: str
    """The word exactly as written. This is what gets copied."""
    key: str
    """The word in one width, for matching only."""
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
    """Turn full-width ASCII into half-width, and control characters into spaces, one for one."""
    return _FOLDED.sub(_fold_run, text)


def _fold_run(run: re.Match[str]) -> str:
    return run[0].translate(_FOLD)


def find(word: str, text: str) -> int:
    """Do `text.find(word)` in either width, and never within a number: 13人 has no 3人."""
    word = fold(word)
    text = fold(text)
    at = -1
    while (at := text.find(word, at + 1)) >= 0:
        edges = (text[max(0, at - 1) : at + 1], text[at + len(word) - 1 : at + len(word) + 1])
        if not any(len(edge) == 2 and edge.isdigit() for edge in edges):
            break
    return at


def morphemes(text: str) -> Iterator[Morpheme]:
    """Yield MeCab's UniDic short units. ASCII spaces are skipped."""
    return map(Morpheme._make, _parse(text))


def _parse(text: str) -> Iterator[tuple[int, int, str, str, str]]:
    text, end = text.replace("\0", " "), 0
    with _tagger_lock:
        lines = _tagger().parse(text)
    for line in lines.split("\n")[:-2]:
        surface, tag, inflection, lemma = _fields(line)
        start = text.index(surface, end)
        end = start + len(surface)
        yield start, end, tag, inflection, lemma


@cache
def _tagger() -> MeCab.Tagger:
    return MeCab.Tagger(f'-r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}" {_OUTPUT}')


@lru_cache(maxsize=16384)
def _fields(line: str) -> tuple[str, str, str, str]:
    surface, *levels, inflection, lemma = line.split("\t")
    return surface, "-".join(filter(None, levels)), inflection or "*", lemma


def split(text: str) -> list[Word]:
    """Split Japanese into morphemes, joined wherever taking only a part would falsify the text.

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

    units: list[tuple[int, str, str]] = []  # Each runs from its start to that of the next.
    last_end = 0
    for start, end, tag, inflection, _ in _parse(folded):
        if tag == NUMBER_TAG:
            number_ends.add(end)
        is_counter = start in number_ends and (
            "助数詞" in tag
            or tag.startswith("接尾辞-名詞的")
            or folded[start:end] in _UNTAGGED_COUNTERS
        )
        if not units or (last_end in cuts and not is_counter):
            if units and last_end < start:
                units.append((last_end, "空白", "*"))
            units.append((start, NUMBER_TAG if start in in_digits else tag, inflection))
        last_end = end

    words: list[Word] = []
    for (start, tag, inflection), (end, _, _) in pairwise([*units, (last_end, "", "")]):
        word = _word(text[start:end], tag, inflection)
        if word.key != WIDE_SPACE or (words and words[-1].key != WIDE_SPACE):
            words.append(word)
    return tuple(words)


@lru_cache(maxsize=16384)
def _word(text: str, tag: str, inflection: str) -> Word:
    if (folded := fold(text)).isspace():
        return Word(" " if text[0] == " " else WIDE_SPACE, WIDE_SPACE, "空白", "*")
    written = "".join(" " if new == " " else old for old, new in zip(text, folded, strict=True))
    return Word(written, unicodedata.normalize("NFKC", folded), tag, inflection)
