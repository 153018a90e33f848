"""The languages that a model can be trained for."""

import math
import re
from collections.abc import Sequence
from enum import StrEnum
from itertools import islice

from summarizer.text import english
from summarizer.text.words import Word, fold, split

_JAPANESE = re.compile(r"[\u3041-\u30fa\u3400-\u9fff\uff66-\uff9d]")
_LATIN = re.compile(r"[A-Za-z]")
_SAMPLE_CHARACTERS = 2000


class Language(StrEnum):
    JAPANESE = "ja"
    ENGLISH = "en"

    @classmethod
    def of(cls, text: str) -> "Language":
        """Detect the language: English needs over ten Latin letters for each Japanese character."""
        opening = text.lstrip()[:_SAMPLE_CHARACTERS]
        enough = math.ceil(len(_LATIN.findall(opening)) / 10)
        found = len(list(islice(_JAPANESE.finditer(opening), enough)))
        return cls.ENGLISH if found < enough else cls.JAPANESE

    @property
    def leading_space(self) -> int:
        """Return 1 if words carry a leading space, which a text's first word does not show."""
        return int(self == Language.ENGLISH)

    def words(self, text: str) -> list[Word]:
        return english.split(text) if self == Language.ENGLISH else split(text)

    def folded(self, text: str) -> str:
        """Return the text in one width and, in English, one case."""
        return fold(text).lower() if self == Language.ENGLISH else fold(text)

    def can_read(self, text: str) -> bool:
        if self == Language.ENGLISH:
            return Language.of(text) == self
        return _JAPANESE.search(text) is not None


def is_english(word: Word) -> bool:
    return word.tag.startswith("en-")


def join(parts: Sequence[Word]) -> str:
    if parts and is_english(parts[0]):
        return english.join(parts)
    return "".join([word.text for word in parts])
