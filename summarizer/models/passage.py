"""The part of an article that the model reads."""

from typing import NamedTuple

from summarizer.corpus import Article
from summarizer.text.words import WIDE_SPACE, Word, split

# These bound MeCab's work. The first is nearly always enough, and no run of news words averages
# as many characters as the second.
_CHARACTERS_PER_WORD = (3, 8)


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
    text = text.strip()
    for cut in (most_words * size for size in _CHARACTERS_PER_WORD):
        words = split(text[:cut])
        if len(text) <= cut:
            return words
        if sum(word.key != WIDE_SPACE for word in words[:-10]) >= most_words:
            break
    return words[:-1]
