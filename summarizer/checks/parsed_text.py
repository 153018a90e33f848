"""A text, prepared once for all the checks."""

import unicodedata
from functools import cached_property

from summarizer.text.words import Morpheme, fold, morphemes

MAX_TAGGED_CHARACTERS = 10_000
"""Characters that MeCab reads. Numbers and names are looked for in the whole text."""
_FUNCTION_TAGS = ("助詞", "助動詞", "補助記号", "空白", "接続詞", "連体詞")
_LIGHT_WORDS = frozenset({"為る", "居る", "有る", "成る", "事", "物", "為", "因る", "つく", "等"})


def normalised(text: str) -> str:
    """Return the text in one width and case, and with one wave dash, for matching only."""
    return unicodedata.normalize("NFKC", text).casefold().replace("〜", "~")


def is_content(word: Morpheme) -> bool:
    return not word.tag.startswith(_FUNCTION_TAGS) and word.lemma not in _LIGHT_WORDS


class ParsedText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = fold(text.replace("\n", "。"))
        """Offsets in this are offsets in `text`. A line's end is a sentence's end."""

    @cached_property
    def normalised(self) -> str:
        return normalised(self.text)

    @cached_property
    def words(self) -> list[Morpheme]:
        # MeCab takes a rare kanji, such as 𠮷, for punctuation.
        return [
            word._replace(tag="名詞-普通名詞")
            if word.tag.startswith("補助記号") and self.spelling(word)[0] >= "\U00020000"
            else word
            for word in morphemes(self.folded[:MAX_TAGGED_CHARACTERS])
        ]

    @cached_property
    def lemmas(self) -> frozenset[str]:
        return frozenset(word.lemma for word in self.words if word.lemma)

    def spelling(self, word: Morpheme) -> str:
        return self.folded[word.start : word.end]

    def has(self, word: str) -> bool:
        return normalised(word) in self.normalised
