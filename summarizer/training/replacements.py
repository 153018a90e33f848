"""Finding house words: where the model expects one word, and the summaries keep having another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile

from summarizer.models.house_words import MOST_PARTS, HouseWord
from summarizer.models.passage import Passage
from summarizer.models.vocabulary import is_grammar
from summarizer.text.facts import amounts
from summarizer.text.form import Form
from summarizer.text.words import NUMBER_TAG, WIDE_SPACE, Word
from summarizer.training.forecasts import Forecast

LEAST_ARTICLES = 3
_REPLACED_PER_KEPT = 4
_EXPECTED, _SURPRISING = 0.1, 0.05
_MARKS = ("、", ",", "・", "=", "/", ":", WIDE_SPACE)
"""Those that can stand for each other without a change of grammar."""


def find_house_words(
    passages: Sequence[Passage], forecasts: Iterable[Forecast], known: Iterable[HouseWord]
) -> list[HouseWord]:
    """A `known` one stays until summaries have the ordinary word more often."""
    kept: Counter[tuple[str, str]] = Counter()
    replaced: Counter[HouseWord] = Counter()
    articles: dict[tuple[str, str], set[int]] = defaultdict(set)
    for forecast in forecasts:
        kept.update((forecast.form, word.key) for word in forecast.words)
        for found in _replacements(forecast, passages[forecast.item].words):
            replaced[found] += 1
            articles[found.key, found.spelling].add(forecast.item)

    chosen = {w[:2]: w for w in known if replaced[w] >= kept[w.form, w.key]}
    for (key, spelling), seen in sorted(articles.items(), key=lambda pair: (len(pair[1]), pair[0])):
        for word in (HouseWord(form.value, key, spelling) for form in Form):
            # Headlines follow the sentences unless they show otherwise. The reverse would put
            # their abbreviations into sentences.
            is_shown = replaced[word] > 0 or word.form == Form.HEADLINE
            is_regular = replaced[word] >= _REPLACED_PER_KEPT * kept[word.form, key]
            if len(seen) >= LEAST_ARTICLES and is_shown and is_regular:
                chosen[word[:2]] = word
    return sorted(chosen.values())


def _replacements(forecast: Forecast, article: list[Word]) -> Iterator[HouseWord]:
    words, keys = forecast.words, {word.key for word in article}
    for start, place in enumerate(forecast.places):
        if place.chance > _SURPRISING:
            continue
        likely = [word for word, chance in place.expected if chance >= _EXPECTED]
        if _is_mark(words[start]):
            spelling, replaced = words[start].text, list(filter(_is_mark, likely))
        else:
            spelling, replaced = _synonym(words[start:], likely, article, keys)
        yield from (HouseWord(forecast.form.value, word.key, spelling) for word in replaced)


def _synonym(
    rest: list[Word], likely: list[Word], article: list[Word], keys: set[str]
) -> tuple[str, list[Word]]:
    """The new word that the rest of a summary begins with, and those that it may stand for."""
    if not _is_plain(rest[0]):
        return "", []
    more = takewhile(lambda word: _is_plain(word) and word.key not in keys, rest[1:MOST_PARTS])
    parts = [rest[0], *more]
    if all(part.key in keys for part in parts):
        return "", []
    following = rest[len(parts)].key if len(parts) < len(rest) else ""
    return "".join(part.text for part in parts), [
        word
        for word in likely
        if _is_plain(word)
        and _grammar_of(word) == _grammar_of(parts[-1])
        and not _only_begins_a_compound(word, article, following)
    ]


def _is_mark(word: Word) -> bool:
    return word.key in _MARKS


def _is_plain(word: Word) -> bool:
    """Not grammar, which depends on its context; and no number or person, which are facts."""
    is_fact = word.tag == NUMBER_TAG or "人名" in word.tag or bool(amounts(word.text))
    return bool(word.key) and not is_grammar(word) and not is_fact


def _grammar_of(word: Word) -> tuple[bool, str]:
    return word.tag.startswith(("名詞", "接尾辞-名詞的")), word.inflection


def _only_begins_a_compound(word: Word, article: list[Word], following: str) -> bool:
    """As 総理 does of 総理大臣, which 首相 replaces whole."""
    after = [second for first, second in pairwise(article) if first.key == word.key]
    return bool(after) and all(not is_grammar(w) and w.key != following for w in after)
