"""The part of an article that the model reads."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from summarizer.corpus import Article
from summarizer.text.language import Language, join
from summarizer.text.names import with_whole_names
from summarizer.text.words import WIDE_SPACE, Word, find

CACHED_PASSAGES = 512
"""Enough for a GPU's batch, whose articles are read again for other wordings."""
# These bound the work of splitting. The first is nearly always enough, and no run of news words
# averages as many characters as the last.
_CHARACTERS_PER_WORD = {Language.JAPANESE: (2.2, 3, 8), Language.ENGLISH: (7, 20)}
_CONTEXT_CHARACTERS = 60
_GAP = Word(WIDE_SPACE, WIDE_SPACE, "空白", "*")


class Passage(NamedTuple):
    headline: list[Word]
    body: list[Word]

    @property
    def words(self) -> list[Word]:
        return self.headline + self.body


def read_passage(
    article: Article,
    max_words: int,
    language: Language = Language.JAPANESE,
    regroup: Callable[[list[Word]], list[Word]] = list,
) -> Passage:
    """Return the headline and the opening of the body, `max_words` in all."""
    headline = regroup(_opening(article.title, max_words, language))[: max_words // 2]
    room = max_words - len(headline)
    body = regroup(_opening(article.body, room, language))
    return Passage(headline, [word for word in body if word.key != WIDE_SPACE][:room])


@lru_cache(maxsize=CACHED_PASSAGES)
def passage_with(
    article: Article, words: tuple[str, ...], max_words: int, language: Language
) -> Passage:
    """Return a passage that has whole names and all the `words`, so that they can be copied.

    One from late in the article comes with its sentence. One from nowhere joins the headline.
    """
    split, is_english = language.words, language == Language.ENGLISH
    headline, body = read_passage(article, max_words, language, with_whole_names)
    gap, stop = ([], ". ") if is_english else ([_GAP], "。")
    for word in words:
        if find(language.folded(word), language.folded(join([*headline, *body]))) >= 0:
            continue
        if (at := find(word, article.body)) < 0:
            headline = [*headline, *gap, *split(word)] if headline else split(word)
        else:
            before = article.body[max(0, at - _CONTEXT_CHARACTERS) : at].rpartition(stop)[2]
            after = article.body[at + len(word) :][:_CONTEXT_CHARACTERS].partition(stop)[0]
            body = body + split(f"{stop}{before}{article.body[at : at + len(word)]}{after}{stop}")
    return Passage(headline, body)


def _opening(text: str, max_words: int, language: Language) -> list[Word]:
    text = text.strip()
    for cut in (round(max_words * size) for size in _CHARACTERS_PER_WORD[language]):
        words = language.words(text[:cut])
        if len(text) <= cut:
            return words
        if sum(word.key != WIDE_SPACE for word in words[:-10]) >= max_words:
            break
    return words[:-1]
