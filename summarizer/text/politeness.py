"""Polite Japanese (しました) in the plain style of a newspaper (した).

A pointer-generator cannot do this for itself: 行い and 行っ are different words to it.
"""

import re
from collections.abc import Iterator

from summarizer.text.words import Morpheme, morphemes

_POLITE = re.compile(r"ま(?:した|す|せん)|で(?:した|す)")
_ENDING = re.compile(r"ませんでした|ません|ました|ます(?![まれ])|でした|です")
_STEMS = {
    # The last kana of a consonant stem: before ます, and then in the present, past and negative.
    "い": ("う", "った", "わ"),
    "き": ("く", "いた", "か"),
    "ぎ": ("ぐ", "いだ", "が"),
    "し": ("す", "した", "さ"),
    "ち": ("つ", "った", "た"),
    "に": ("ぬ", "んだ", "な"),
    "び": ("ぶ", "んだ", "ば"),
    "み": ("む", "んだ", "ま"),
    "り": ("る", "った", "ら"),
}
_IRREGULAR = {
    ("為る", "し"): ("する", "した", "し"),
    ("致す", "いたし"): ("する", "した", "し"),
    ("致す", "致し"): ("する", "した", "し"),
    ("来る", "き"): ("くる", "きた", "こ"),
    ("行く", "行き"): ("行く", "行った", "行か"),
    ("行く", "いき"): ("いく", "いった", "いか"),
    ("問う", "問い"): ("問う", "問うた", "問わ"),
    ("有る", "あり"): ("ある", "あった", ""),
    ("居る", "おり"): ("いる", "いた", "い"),
}
_HONORIFIC = ("ござい", "ください", "下さい", "なさい", "いらっしゃい", "おっしゃい")


def plain(text: str) -> str:
    """Quotations keep their speakers' words."""
    if not _POLITE.search(text):
        return text
    parts, done = [], 0
    for start, end, wording in _changes(text):
        if start >= done:
            parts += [text[done:start], wording]
            done = end
    return "".join([*parts, text[done:]])


def _changes(text: str) -> Iterator[tuple[int, int, str]]:
    depth, before = 0, None
    for word in morphemes(text):
        depth = max(0, depth + (text[word.start] in "「『") - (text[word.start] in "」』"))
        ending = word.tag == "助動詞" and not depth and _ENDING.match(text, word.start)
        if ending and before and before.end == word.start:
            stem = text[before.start : before.end]
            change = _copula if ending[0].startswith("で") else _verb
            if wording := change(before, stem, ending[0], text[ending.end() :][:2]):
                yield before.start, ending.end(), wording
        before = word


def _copula(word: Morpheme, stem: str, ending: str, following: str) -> str | None:
    if following.startswith("か") and following != "から":
        return stem if ending == "です" else f"{stem}だった"
    if word.tag.startswith("形容詞") or stem in ("ない", "た", "たい", "らしい"):
        return stem if ending == "です" else None
    if ending == "でした":
        return f"{stem}だった"
    return stem + ("な" if following.startswith("の") else "だ")


def _verb(word: Morpheme, stem: str, ending: str, _: str) -> str | None:
    if not word.tag.startswith(("動詞", "助動詞")) or not word.lemma or stem in _HONORIFIC:
        return None
    present, past, denied = _forms(stem, word.lemma.partition("-")[0])
    return {"ます": present, "ました": past, "ません": f"{denied}ない"}.get(
        ending, f"{denied}なかった"
    )


def _forms(stem: str, lemma: str) -> tuple[str, ...]:
    if (lemma, stem) in _IRREGULAR:
        return _IRREGULAR[lemma, stem]
    endings = _STEMS.get(stem[-1])
    if endings and lemma.endswith(endings[0]) and not lemma.endswith("りる"):
        return tuple(stem[:-1] + ending for ending in endings)
    return f"{stem}る", f"{stem}た", stem
