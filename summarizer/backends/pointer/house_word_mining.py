"""Finding house words: where the model expects one word, and the summaries keep having another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from summarizer.backends.pointer.top_predictions import SummaryPredictions
from summarizer.text.facts import amounts
from summarizer.text.form import Form
from summarizer.text.house_words import (
    ALONE,
    ANYWHERE,
    MAX_PARTS,
    HouseWord,
    in_compound,
    spellings,
    to_ordinary_keys,
)
from summarizer.text.language import join
from summarizer.text.traits import is_function_word
from summarizer.text.words import NUMBER_TAG, WIDE_SPACE, Word

MIN_ARTICLES = 3
_MAX_RECENT_USES = 20
"""Only this many uses vote, or a desk's history would outvote its new rule."""
_ODDS_TO_ADOPT, _ODDS_TO_KEEP = 4, 2
"""How often a word must have been replaced for each time that it was kept."""
_MIN_EXPECTED_PROB, _SURPRISE_PROB = 0.1, 0.05
_INTERCHANGEABLE_MARKS = ("、", ",", "・", "=", "/", ":", WIDE_SPACE)


class _Use(NamedTuple):
    article: str
    spelling: str
    """Empty where the ordinary word was kept."""
    in_compound: bool


def find_house_words(
    predictions: Iterable[SummaryPredictions], known: Sequence[HouseWord]
) -> list[HouseWord]:
    """Return the house words that the summaries support. They must come newest first."""
    uses: dict[str, dict[Form, list[_Use]]] = defaultdict(lambda: {form: [] for form in Form})
    for summary in predictions:
        house = spellings(known, summary.form)
        for key, use in _uses(summary, house):
            uses[key][summary.form].append(use)

    chosen = {}
    for word in known:
        if kept := _if_supported(word, uses[word.key][Form(word.form)], _ODDS_TO_KEEP):
            chosen[word.form, word.key] = kept
    for key, by_form in uses.items():
        for word in _new_house_words(key, by_form):
            chosen.setdefault((word.form, key), word)
    return sorted(chosen.values())


def _new_house_words(key: str, by_form: dict[Form, list[_Use]]) -> Iterator[HouseWord]:
    every = [use for uses in by_form.values() for use in uses]
    for spelling in _recurring_spellings(every):
        for form, uses in by_form.items():
            # Headlines follow the sentences unless they show otherwise. The reverse would put
            # their abbreviations into sentences.
            examples = [
                u for u in (every if form == Form.HEADLINE else uses) if u.spelling == spelling
            ]
            word = _if_supported(HouseWord(form.value, key, spelling), uses, _ODDS_TO_ADOPT)
            if word and any(word.place == ANYWHERE or not use.in_compound for use in examples):
                yield word


def _recurring_spellings(uses: list[_Use]) -> list[str]:
    articles: dict[str, set[str]] = defaultdict(set)
    for use in uses:
        articles[use.spelling].add(use.article)
    found = [text for text, seen in articles.items() if text and len(seen) >= MIN_ARTICLES]
    return sorted(found, key=lambda text: (-len(articles[text]), text))


def _if_supported(word: HouseWord, uses: list[_Use], odds: int) -> HouseWord | None:
    """Return the word if the latest uses support it. In compounds, all of them must."""
    counted = {
        "",
        word.spelling,
        *_recurring_spellings(uses),
    }  # A stray one may be no replacement at all.
    votes = [use for use in uses if use.spelling in counted]
    alone = [u.spelling == word.spelling for u in votes if not u.in_compound][:_MAX_RECENT_USES]
    joined = [u.spelling == word.spelling for u in votes if u.in_compound][:_MAX_RECENT_USES]
    if sum(alone) < odds * alone.count(False):
        return None
    if not joined:
        return word
    return word._replace(place=ANYWHERE if all(joined) else ALONE)


def _uses(summary: SummaryPredictions, house: dict[str, HouseWord]) -> Iterator[tuple[str, _Use]]:
    """Yield each use of a word in the summary, with the key of the ordinary word."""
    article = summary.passage.words
    source = join(article)
    read = to_ordinary_keys(summary.words, article, house)
    for at, word in enumerate(read):
        is_respelt = word.key in house and word.text == house[word.key].spelling
        yield word.key, _Use(source, word.text if is_respelt else "", in_compound(read, at))

    words = summary.words
    for at, place in enumerate(summary.places):
        # Within a long replacement, the model goes on expecting the ordinary word.
        is_within = (
            at and _is_replaceable(words[at - 1]) and summary.places[at - 1].prob <= _SURPRISE_PROB
        )
        if place.prob > _SURPRISE_PROB or (is_within and _is_replaceable(words[at])):
            continue
        for expected in (word for word, prob in place.expected if prob >= _MIN_EXPECTED_PROB):
            size = _replacement_length(expected, words[at:], article)
            spelling = "".join(word.text for word in words[at : at + size])
            if size and not (expected.key in house and house[expected.key].spelling == spelling):
                restored = [*words[:at], expected, *words[at + size :]]
                yield expected.key, _Use(source, spelling, in_compound(restored, at))


def _replacement_length(expected: Word, rest: list[Word], article: list[Word]) -> int:
    """Return how many words at the start of the rest of a summary stand for the expected one."""
    if expected.key in _INTERCHANGEABLE_MARKS:
        return int(rest[0].key in _INTERCHANGEABLE_MARKS and rest[0].key != expected.key)
    if not (_is_replaceable(expected) and _is_replaceable(rest[0])):
        return 0
    after = [second for first, second in pairwise(article) if first.key == expected.key]
    resumes = {word.key for word in after}
    parts = [rest[0], *takewhile(lambda w: _is_replaceable(w) and w.key not in resumes, rest[1:])]
    following = "".join(word.key for word in rest[len(parts) :][:1])
    # As 総理 only begins 総理大臣, which 首相 replaces whole.
    is_part = bool(after) and following not in resumes and not any(map(is_function_word, after))
    # A word of the article is one that the network can learn to copy, where it suits.
    is_copied = "".join(word.key for word in parts) in "".join(word.key for word in article)
    is_alike = _grammar_of(expected) == _grammar_of(parts[-1])
    has_itself = expected.key in (word.key for word in parts)
    is_sound = is_alike and len(parts) <= MAX_PARTS and not (is_part or is_copied or has_itself)
    return len(parts) if is_sound else 0


def _is_replaceable(word: Word) -> bool:
    """Return whether the word is neither a function word, nor a number or a person's name."""
    is_fact = word.tag == NUMBER_TAG or "人名" in word.tag or bool(amounts(word.text))
    return bool(word.key) and not is_function_word(word) and not is_fact


def _grammar_of(word: Word) -> tuple[bool, str]:
    return word.tag.startswith(("名詞", "接尾辞-名詞的")), word.inflection
