"""Names that the article lacks."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import Hamming

from summarizer.checks.findings import Finding, Kind, Span
from summarizer.checks.parsed_text import MAX_TAGGED_CHARACTERS, ParsedText, normalised
from summarizer.text.words import Morpheme

_FOREIGN_SCRIPT = re.compile(r"[ァ-ヺ][ァ-ヺー]+|[A-Za-zÀ-ÖØ-öø-ɏ]{2,}")
_KATAKANA_PAIR = re.compile("[ァ-ヺー]{2}")
_TITLE = re.compile(r"氏|さん|容疑者|被告")
_NAMES_TAGGED_AS_NOUNS = frozenset([*"米英仏独露豪韓", "地裁", "高裁", "家裁", "衆院", "参院"])
"""Names that the dictionary may take for common nouns, such as rice."""
_KANJI = "[\u3400-\u9fff々]"


def unknown_names(
    summary: ParsedText, article: ParsedText, stand_ins: Sequence[Span]
) -> list[Finding]:
    """Return the names that the article lacks, apart from those at the `stand_ins` spans."""
    vouched = {at for start, end in stand_ins for at in range(start, end)}
    spans = [span for span in _names(summary) if not _is_known(span, summary, article)]
    found = [*_near_misses(summary, article), *(Finding(Kind.NAME, span) for span in spans)]
    kept: list[Finding] = []
    for finding in found:
        places = set(range(*finding.span))
        if not places <= vouched and all(places.isdisjoint(range(*f.span)) for f in kept):
            kept.append(finding)
    return kept


def _names(summary: ParsedText) -> Iterator[Span]:
    for match in _FOREIGN_SCRIPT.finditer(summary.folded):
        parts = [word for word in summary.words if match.start() <= word.start < match.end()]
        if match[0].isascii() or any(_is_name(word) or not word.lemma for word in parts):
            yield Span(*match.span())
    for word in summary.words:
        is_titled = word.tag.startswith("名詞") and _TITLE.match(summary.folded, word.end)
        if _is_name(word) or is_titled or summary.spelling(word) in _NAMES_TAGGED_AS_NOUNS:
            yield Span(word.start, word.end)


def _is_name(word: Morpheme) -> bool:
    return word.tag.startswith("名詞-固有名詞")


def _is_known(span: Span, summary: ParsedText, article: ParsedText) -> bool:
    name, text = normalised(summary.text[slice(*span)]), article.normalised
    if name in text or name in text.replace("・", ""):
        return True
    if any(name[:cut] in text and name[cut:] in text for cut in range(3, len(name) - 2)):
        return True  # Two of the article's words, run together.
    is_person = any(w.start == span.start and "人名" in w.tag for w in summary.words)
    return not is_person and _is_abbreviation(name, article)


def _is_abbreviation(name: str, article: ParsedText) -> bool:
    if re.fullmatch("[ァ-ヺー]+", name):  # アフガン, ファミマ
        longer = (run for run in _FOREIGN_SCRIPT.findall(article.folded) if run[:2] == name[:2])
        return any(len(run) > len(name) + 1 and re.match(".*?".join(name), run) for run in longer)
    # 東大 and 関電 take one character from each of two words in a row.
    spellings = [article.spelling(word) for word in article.words]
    pairs = [*pairwise(spellings), *((spelling[:2], spelling[2:]) for spelling in spellings)]
    return len(name) > 1 and any(
        first[0] == name[0] and len(first) > 1 and name[1:] in second and len(second) > 1
        for first, second in pairs
    )


def _near_misses(summary: ParsedText, article: ParsedText) -> Iterator[Finding]:
    """Yield the article's names written with one wrong character, however MeCab tags them."""
    text = summary.folded
    for name in _names_in(article):
        for start in range(len(text) - len(name) + 1):
            span, written = Span(start, start + len(name)), text[start : start + len(name)]
            if Hamming.distance(name, written) != 1 or article.has(written):
                continue
            wrong = start + next(at for at, char in enumerate(name) if char != written[at])
            if not written.isalpha() or ("ぁ" <= text[wrong] <= "ん" and len(name) < 4):
                continue
            if _KATAKANA_PAIR.match(text[start - 1 : start] + name[0]):
                continue  # The middle of a longer word.
            is_name = any((w.start, w.end) == span and _is_name(w) for w in summary.words)
            if text[start - 1 : start].isdigit() or (is_name and _is_known(span, summary, article)):
                continue
            is_quoted = _has_same_context(name, span, summary, article)
            if is_quoted or not _is_coincidence(wrong, span, summary, article):
                yield Finding(Kind.NAME, span, name)


@lru_cache(maxsize=64)
def _names_in(article: ParsedText) -> list[str]:
    names = [article.spelling(word) for word in article.words if _is_name(word)]
    names += [
        name
        for name in _FOREIGN_SCRIPT.findall(article.folded[:MAX_TAGGED_CHARACTERS])
        if len(name) > 3
    ]
    return [name for name in dict.fromkeys(names) if len(name) > 1]


def _has_same_context(name: str, span: Span, summary: ParsedText, article: ParsedText) -> bool:
    """Return whether the summary would quote the article if the name were right."""
    if name in summary.folded:
        return False
    before, after = summary.folded[: span.start][-3:], summary.folded[span.end :][:3]
    around = [before[cut:] + name + after[:cut] for cut in range(4)]
    return any(len(text) >= len(name) + 2 and text in article.folded for text in around)


def _is_coincidence(wrong: int, span: Span, summary: ParsedText, article: ParsedText) -> bool:
    """Return whether the likeness is chance, because these characters make words of their own."""
    words = [word for word in summary.words if word.start < span.end and span.start < word.end]
    if any(word.tag.startswith("動詞") for word in words):
        return True
    for word in words:
        is_whole = word.end - word.start > 1 and word.lemma
        if is_whole and article.has(summary.spelling(word)) and len(words) > 1:
            if word.start <= wrong < word.end or word.start < span.start or span.end < word.end:
                return True
        elif is_whole and word.start <= wrong < word.end and not _is_name(word):
            return span.end - span.start == 2
    return False
