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
    ("居る", "おり"): ("いる", "いた", "い"),
    ("居る", "居り"): ("いる", "いた", "い"),
}
_IRREGULAR_BY_STEM = {
    **{f"{kanji}い": (f"{kanji}う", f"{kanji}うた", f"{kanji}わ") for kanji in "問請乞"},
    **{f"{first}り": (f"{first}る", f"{first}った", "") for first in "あ有在"},
    "報い": ("報いる", "報いた", "報い"),
    "逝き": ("逝く", "逝った", "逝か"),
}
_OPENING, _CLOSING = "「『“〝｢", "」』”〟〞｣"
_HONORIFIC = ("ござい", "ください", "下さい", "なさい", "いらっしゃい", "おっしゃい")


def to_plain_style(text: str, keep: str = "") -> str:
    """Rewrite polite endings in the plain style, except in quotations and where `keep` has them."""
    if not _POLITE.search(text):
        return text
    parts, done = [], 0
    for start, end, wording in _changes(text, keep):
        if start >= done:
            parts += [text[done:start], wording]
            done = end
    return "".join([*parts, text[done:]])


def _changes(text: str, keep: str) -> Iterator[tuple[int, int, str]]:
    depth = 0
    is_quoted = False
    before = None
    for word in morphemes(text):
        for char in text[word.start : word.end]:
            if char in '"＂' and not depth:
                is_quoted = not is_quoted
            depth = max(0, depth + (char in _OPENING) - (char in _CLOSING))
        is_narration = word.tag == "助動詞" and not depth and not is_quoted
        ending = is_narration and _ENDING.match(text, word.start)
        if ending and before and before.end == word.start:
            if text[before.start : word.start + 1] in keep:
                continue
            stem = text[before.start : before.end]
            change = _plain_copula if ending[0].startswith("で") else _plain_verb
            if wording := change(before, stem, ending[0], text[ending.end() :][:2]):
                yield before.start, ending.end(), wording
        before = word


def _plain_copula(word: Morpheme, stem: str, ending: str, following: str) -> str | None:
    if following.startswith("か") and following != "から":
        return stem if ending == "です" else f"{stem}だった"
    if word.tag.startswith("形容詞") or stem in ("ない", "た", "たい", "らしい"):
        return stem if ending == "です" else None
    if ending == "でした":
        return f"{stem}だった"
    return stem + ("な" if following.startswith("の") else "だ")


def _plain_verb(word: Morpheme, stem: str, ending: str, _: str) -> str | None:
    if not word.tag.startswith(("動詞", "助動詞")) or not word.lemma or stem in _HONORIFIC:
        return None
    present, past, negative = _conjugate(stem, word.lemma.partition("-")[0])
    plain_forms = {"ます": present, "ました": past, "ません": f"{negative}ない"}
    return plain_forms.get(ending, f"{negative}なかった")


def _conjugate(stem: str, lemma: str) -> tuple[str, ...]:
    if irregular := _IRREGULAR.get((lemma, stem)) or _IRREGULAR_BY_STEM.get(stem):
        return irregular
    if lemma.endswith("する") and stem.endswith("し"):
        return f"{stem[:-1]}する", f"{stem}た", "愛さ" if stem == "愛し" else stem
    endings = _STEMS.get(stem[-1])
    if endings and lemma.endswith(endings[0]) and not lemma.endswith(f"{stem[-1]}る"):
        return tuple(stem[:-1] + ending for ending in endings)
    return f"{stem}る", f"{stem}た", stem
