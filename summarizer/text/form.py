"""The two forms of summary, and the faults that show without reading the article."""

import re
from enum import StrEnum
from itertools import pairwise

from summarizer.text import english
from summarizer.text.language import Language, is_english
from summarizer.text.words import Word, split

MAX_HEADLINE = {Language.JAPANESE: 30, Language.ENGLISH: 100}
BRACKETS = ("「」", "『』", "()", "（）", "【】", "〈〉", "《》", "[]", "［］", "“”")
SEPARATORS = "、。，．,・･-―—－\u3000 "

_DOUBLED_PUNCTUATION = re.compile(r"[、。\u3000 「『(（][、。]|[、\u3000 「『(（][」』)）]")
_DOUBLED_ENGLISH = re.compile(r"[,;:(] ?[,;:.)]")
# Headlines may end in へ, か, に, も or で. These particles always promise more.
HANGING_PARTICLES = frozenset({"は", "が", "を", "の", "や"})
_SENTENCE_PARTICLES = frozenset({"へ", "か", "も", "など", "まで", "から"})


class Form(StrEnum):
    HEADLINE = "headline"
    SENTENCES = "sentences"

    @classmethod
    def for_limit(cls, limit: float, language: Language = Language.JAPANESE) -> "Form":
        return cls.HEADLINE if limit <= MAX_HEADLINE[language] else cls.SENTENCES


def fault(text: str, form: Form, language: Language = Language.JAPANESE) -> str | None:
    """Return what is wrong with the shape of a summary, if anything."""
    if not text.strip():
        return "empty"
    if language == Language.ENGLISH:
        return _english_fault(text, form)
    if text[0] in SEPARATORS or _DOUBLED_PUNCTUATION.search(text):
        return "misplaced punctuation"
    if any(text.count(pair[0]) != text.count(pair[1]) for pair in BRACKETS):
        return "unbalanced brackets"
    if form == Form.SENTENCES:
        return None if text.endswith("。") else "no full stop"
    words = split(text)
    if not words or text[-1] in SEPARATORS:
        return "misplaced punctuation"
    if words[-1].tag.startswith("助詞") and words[-1].key in HANGING_PARTICLES:
        return "hanging particle"
    return None


def _english_fault(text: str, form: Form) -> str | None:
    words, marks = english.split(text), (english.STOP, english.MARK)
    if not words or words[0].tag in marks or _DOUBLED_ENGLISH.search(text):
        return "misplaced punctuation"
    keys = [word.key for word in words]
    if any(keys.count(pair[0]) != keys.count(pair[1]) for pair in BRACKETS):
        return "unbalanced brackets"
    if form == Form.SENTENCES:
        return None if english.ends_sentence(text) else "no full stop"
    if words[-1].tag == english.MARK and words[-1].key in ",;:--—":
        return "misplaced punctuation"
    return "hanging word" if words[-1].key in english.HANGING else None


def trails_off(words: list[Word], form: Form) -> bool:
    """Return whether a sentence or headline stops where the grammar needs more, as in `男が。`."""
    ends = [word for word, stop in pairwise(words) if stop.key == "。" or stop.tag == english.STOP]
    if form == Form.HEADLINE:
        ends += words[-1:]
    return any(_needs_more(word, form) for word in ends)


def _needs_more(word: Word, form: Form) -> bool:
    if is_english(word):
        return word.key in english.HANGING
    if word.tag.startswith(("接頭辞", "連体詞", "接続詞", "助詞-接続助詞")):
        return True
    if word.tag.startswith("助詞"):
        if form == Form.SENTENCES:
            return word.key not in _SENTENCE_PARTICLES
        return word.key in HANGING_PARTICLES
    if word.inflection.startswith("未然形") or word.key.endswith("っ"):
        return True
    if word.inflection.startswith("連用形"):
        # A headline may end in a verb stem used as a noun (打ち上げ), but not in a bare し.
        is_auxiliary = word.tag.startswith("助動詞") or word.key in ("し", "い", "おり")
        if form == Form.HEADLINE:
            return is_auxiliary and word.key not in ("ず", "に", "で")
        return word.key != "ず"
    return word.key == "な"
