"""A summary's text as the words that a network would write it in."""

from itertools import accumulate

from summarizer.backends.pointer.source import Source
from summarizer.backends.pointer.vocabulary import UNKNOWN
from summarizer.text.house_words import HouseWord, to_ordinary_keys
from summarizer.text.language import Language
from summarizer.text.names import with_whole_names
from summarizer.text.words import Word, fold

_MAX_WORD_LENGTH = 24
_UNKNOWN_COST = 10
"""The cost of an unknown word. A known word that MeCab would not have cut so costs 1."""


def segment(text: str, source: Source, house: dict[str, HouseWord]) -> list[Word]:
    """Split as MeCab does, except where only the article's own cuts give words that it has.

    MeCab cuts by context, so a word can come apart differently in a summary than in its article.
    """
    language = source.vocabulary.language
    if language != Language.JAPANESE:
        return language.words(text)
    words = with_whole_names(language.words(text))
    if house:
        words = to_ordinary_keys(words, source.passage.words, house)
    token_ids = source.token_ids(words)
    if UNKNOWN not in token_ids:
        return words
    text, shared = "".join(word.text for word in words), source.vocabulary.generated_ids
    own = {fold(word.text): token_id for token_id, word in source.own.items()}
    starts = accumulate((len(word.text) for word in words), initial=0)
    usual = dict(zip(starts, zip(words, token_ids, strict=True), strict=False))
    costs = {0: 0}  # The cheapest way to reach each position, and the words along it.
    paths: dict[int, list[Word]] = {0: []}
    for start in range(len(text)):
        if start not in costs:
            continue
        steps = []
        if start in usual:
            word, token_id = usual[start]
            steps.append((_UNKNOWN_COST if token_id == UNKNOWN else 0, word))
        for end in range(start + 1, min(len(text), start + _MAX_WORD_LENGTH) + 1):
            piece = text[start:end]
            if found := own.get(fold(piece)) or shared.get(fold(piece)):
                steps.append((1, source.words([found])[0]._replace(text=piece)))
        for added, word in steps:
            end = start + len(word.text)
            if end not in costs or costs[start] + added < costs[end]:
                costs[end] = costs[start] + added
                paths[end] = [*paths[start], word]
    return paths[len(text)]
