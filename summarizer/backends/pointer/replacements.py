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
    as_read,
    in_compound,
    spellings,
)
from summarizer.text.language import join
from summarizer.text.traits import is_grammar
from summarizer.text.words import NUMBER_TAG, WIDE_SPACE, Word

MIN_ARTICLES = 3
_LATEST = 20
"""The uses of a word that decide. More, and a desk's history would outvote its new rule."""
_TO_ADOPT, _TO_STAY = 4, 2
"""Times replaced, for each time that the ordinary word was kept."""
_EXPECTED, _SURPRISING = 0.1, 0.05
_MARKS = ("、", ",", "・", "=", "/", ":", WIDE_SPACE)
"""Those that can stand for each other without a change of grammar."""


class _Use(NamedTuple):
    article: str
    spelling: str
    """Empty where the ordinary word was kept."""
    in_compound: bool


def find_house_words(
    predictions: Iterable[SummaryPredictions], known: Sequence[HouseWord]
) -> list[HouseWord]:
    """The summaries come newest first."""
    uses: dict[str, dict[Form, list[_Use]]] = defaultdict(lambda: {form: [] for form in Form})
    for summary in predictions:
        house = spellings(known, summary.form)
        for key, use in _uses(summary, house):
            uses[key][summary.form].append(use)

    chosen = {}
    for word in known:
        if standing := _weighed(word, uses[word.key][Form(word.form)], _TO_STAY):
            chosen[word.form, word.key] = standing
    for key, by_form in uses.items():
        for word in _adopted(key, by_form):
            chosen.setdefault((word.form, key), word)
    return sorted(chosen.values())


def _adopted(key: str, by_form: dict[Form, list[_Use]]) -> Iterator[HouseWord]:
    every = [use for uses in by_form.values() for use in uses]
    for spelling in _recurring(every):
        for form, uses in by_form.items():
            # Headlines follow the sentences unless they show otherwise. The reverse would put
            # their abbreviations into sentences.
            examples = [
                u for u in (every if form == Form.HEADLINE else uses) if u.spelling == spelling
            ]
            word = _weighed(HouseWord(form.value, key, spelling), uses, _TO_ADOPT)
            if word and any(word.place == ANYWHERE or not use.in_compound for use in examples):
                yield word


def _recurring(uses: list[_Use]) -> list[str]:
    articles: dict[str, set[str]] = defaultdict(set)
    for use in uses:
        articles[use.spelling].add(use.article)
    found = [text for text, seen in articles.items() if text and len(seen) >= MIN_ARTICLES]
    return sorted(found, key=lambda text: (-len(articles[text]), text))


def _weighed(word: HouseWord, uses: list[_Use], odds: int) -> HouseWord | None:
    """The word, if the latest uses bear it out. In compounds, none of them may speak against it."""
    votes: tuple[list[bool], list[bool]] = ([], [])
    counted = {"", word.spelling, *_recurring(uses)}  # A stray one may be no replacement at all.
    for use in uses:
        if use.spelling in counted:
            votes[use.in_compound].append(use.spelling == word.spelling)
    alone, joined = (found[:_LATEST] for found in votes)
    if sum(alone) < odds * alone.count(False):
        return None
    return word._replace(place=ANYWHERE if all(joined) else ALONE) if joined else word


def _uses(summary: SummaryPredictions, house: dict[str, HouseWord]) -> Iterator[tuple[str, _Use]]:
    """Each with the key of the ordinary word."""
    article = summary.passage.words
    source = join(article)
    read = as_read(summary.words, article, house)
    for at, word in enumerate(read):
        is_respelt = word.key in house and word.text == house[word.key].spelling
        yield word.key, _Use(source, word.text if is_respelt else "", in_compound(read, at))

    words = summary.words
    for at, place in enumerate(summary.places):
        # Within a long replacement, the model goes on expecting the ordinary word.
        is_within = at and _is_plain(words[at - 1]) and summary.places[at - 1].prob <= _SURPRISING
        if place.prob > _SURPRISING or (is_within and _is_plain(words[at])):
            continue
        for expected in (word for word, prob in place.expected if prob >= _EXPECTED):
            size = _replacing(expected, words[at:], article)
            spelling = "".join(word.text for word in words[at : at + size])
            if size and not (expected.key in house and house[expected.key].spelling == spelling):
                restored = [*words[:at], expected, *words[at + size :]]
                yield expected.key, _Use(source, spelling, in_compound(restored, at))


def _replacing(expected: Word, rest: list[Word], article: list[Word]) -> int:
    """How many words at the start of the rest of a summary stand for the expected one."""
    if expected.key in _MARKS:
        return int(rest[0].key in _MARKS and rest[0].key != expected.key)
    if not (_is_plain(expected) and _is_plain(rest[0])):
        return 0
    after = [second for first, second in pairwise(article) if first.key == expected.key]
    resumes = {word.key for word in after}
    parts = [rest[0], *takewhile(lambda w: _is_plain(w) and w.key not in resumes, rest[1:])]
    following = "".join(word.key for word in rest[len(parts) :][:1])
    # As 総理 only begins 総理大臣, which 首相 replaces whole.
    is_part = bool(after) and following not in resumes and not any(map(is_grammar, after))
    # A word of the article is one that the network can learn to copy, where it suits.
    is_copied = "".join(word.key for word in parts) in "".join(word.key for word in article)
    is_alike = _grammar_of(expected) == _grammar_of(parts[-1])
    has_itself = expected.key in (word.key for word in parts)
    is_sound = is_alike and len(parts) <= MAX_PARTS and not (is_part or is_copied or has_itself)
    return len(parts) if is_sound else 0


def _is_plain(word: Word) -> bool:
    """Not grammar, which depends on its context; and no number or person, which are facts."""
    is_fact = word.tag == NUMBER_TAG or "人名" in word.tag or bool(amounts(word.text))
    return bool(word.key) and not is_grammar(word) and not is_fact


def _grammar_of(word: Word) -> tuple[bool, str]:
    return word.tag.startswith(("名詞", "接尾辞-名詞的")), word.inflection
