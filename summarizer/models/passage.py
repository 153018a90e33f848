"""The part of an article that the model reads."""

from typing import NamedTuple

from summarizer.corpus import Article
from summarizer.text.language import Language
from summarizer.text.words import WIDE_SPACE, Word

# These bound the work of splitting. The first is nearly always enough, and no run of news words
# averages as many characters as the last.
_CHARACTERS_PER_WORD = {Language.JAPANESE: (2.2, 3, 8), Language.ENGLISH: (7, 20)}


class Passage(NamedTuple):
    headline: list[Word]
    body: list[Word]

    @property
    def words(self) -> list[Word]:
        return self.headline + self.body


def read_passage(
    article: Article, most_words: int, language: Language = Language.JAPANESE
) -> Passage:
    """The headline and the opening of the body, `most_words` in all."""
    headline = _opening(article.title, most_words, language)[: most_words // 2]
    room = most_words - len(headline)
    body = [word for word in _opening(article.body, room, language) if word.key != WIDE_SPACE]
    return Passage(headline, body[:room])


def _opening(text: str, most_words: int, language: Language) -> list[Word]:
    text = text.strip()
    for cut in (round(most_words * size) for size in _CHARACTERS_PER_WORD[language]):
        words = language.words(text[:cut])
        if len(text) <= cut:
            return words
        if sum(word.key != WIDE_SPACE for word in words[:-10]) >= most_words:
            break
    return words[:-1]
