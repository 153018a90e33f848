"""The part of an article that the model reads."""

from typing import NamedTuple

from summarizer.corpus import Article
from summarizer.text.words import WIDE_SPACE, Word, split

# Bounds MeCab's work on a huge article. No run of news words averages this many characters.
_CHARACTERS_PER_WORD = 8


class Passage(NamedTuple):
    headline: list[Word]
    body: list[Word]

    @property
    def words(self) -> list[Word]:
        return self.headline + self.body


def read_passage(article: Article, most_words: int) -> Passage:
    """The headline and the opening of the body, `most_words` in all."""
    headline = _opening(article.title, most_words)[: most_words // 2]
    body = [word for word in _opening(article.body, most_words) if word.key != WIDE_SPACE]
    return Passage(headline, body[: most_words - len(headline)])


def _opening(text: str, most_words: int) -> list[Word]:
    text, cut = text.strip(), most_words * _CHARACTERS_PER_WORD
    words = split(text[:cut])
    return words[:-1] if len(text) > cut else words
