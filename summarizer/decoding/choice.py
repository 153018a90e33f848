"""Choosing one draft among the candidates of several budgets.

A LenEmb model told "17" writes 17 characters, and pads with junk if it has less to say. So the
model is asked for several lengths, and the candidate that the likely ones agree with most is taken
(minimum Bayes risk). The weights here were chosen on validation data.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from summarizer.corpus import Article
from summarizer.decoding.brief import Brief
from summarizer.decoding.budgets import Budget
from summarizer.models.vocabulary import Vocabulary, is_grammar
from summarizer.text.facts import amounts, loanwords
from summarizer.text.form import Form, fault, trails_off
from summarizer.text.language import join
from summarizer.text.words import Word

_COMPARED = 5000
"""Characters of the article that words are looked for in: more than the model reads."""

# In units of log-probability.
_PER_CHARACTER = 0.15
_PER_REPEATED_WORD = 3.0
_PER_FOREIGN_WORD = 3.0
_PER_CUT_LOANWORD = 3.0
_PER_UNSEEN_PATTERN = 2.0
_TRAILING_OFF = 100.0
_AGREEMENT = 120.0
_TEMPERATURE = 4.0


class Candidate(NamedTuple):
    words: list[Word]
    score: float
    """Its log-probability, less any penalty for copying."""
    budget: Budget
    text: str
    """The words joined, but for any part that an editor typed."""


def rank(
    candidates: Sequence[Candidate], article: Article, brief: Brief, vocabulary: Vocabulary
) -> list[Candidate]:
    """Those that are fit to show, best first. What the brief asks for counts as true."""
    form, given = brief.form, "\n".join([brief.prefix, *brief.keep])
    known = amounts(f"{article.text}\n{given}")
    source = f"{article.title[:_COMPARED]}\n{article.body.lstrip()[:_COMPARED]}\n{given}"
    plain = partial(without_house_words, vocabulary=vocabulary)
    # By the ordinary wording, so that a house word cannot change which candidate is chosen.
    by_text = {plain(c).text: c for c in sorted(candidates, key=lambda c: c.score)}
    sound = [
        candidate
        for candidate in by_text.values()
        if brief.fits(text := candidate.text)
        and not brief.missing(text)
        and amounts(text) <= known
        # With nothing to copy that fits, the model fills the budget with stock news words.
        and 2 * _foreign_words(plain(candidate), source) < len(_content(candidate))
        and not fault(text, form, vocabulary.language)
    ]
    if not sound:
        return []
    merits = np.array([_merit(plain(c), source, form, vocabulary) for c in sound])
    weights = np.exp((merits - merits.max()) / _TEMPERATURE)
    keys = [[w.key for w in c.words if not w.tag.startswith("補助記号")] for c in sound]
    agreement = cdist(keys, keys, scorer=Indel.normalized_similarity) @ (weights / weights.sum())
    return [sound[i] for i in np.argsort(-merits - _AGREEMENT * agreement, kind="stable")]


def without_house_words(candidate: Candidate, vocabulary: Vocabulary) -> Candidate:
    """A house word is judged as the word that it stands for."""
    if not vocabulary.house_words:
        return candidate
    house = {(word.key, word.spelling) for word in vocabulary.house_words}
    words = [w._replace(text=w.key) if (w.key, w.text) in house else w for w in candidate.words]
    if join(candidate.words) != candidate.text:
        return candidate._replace(words=words)
    return candidate._replace(words=words, text=join(words))


def _merit(candidate: Candidate, source: str, form: Form, vocabulary: Vocabulary) -> float:
    # The candidate's own words are tagged as in the article.
    in_context = vocabulary.language.words(candidate.text)
    return (
        candidate.score
        + _PER_CHARACTER * len(candidate.text)
        - _PER_REPEATED_WORD * repeated_words(candidate)
        - _PER_FOREIGN_WORD * _foreign_words(candidate, source)
        - _PER_CUT_LOANWORD * len(loanwords(candidate.text) - loanwords(source))
        - _PER_UNSEEN_PATTERN * vocabulary.unseen_patterns(in_context)
        - _TRAILING_OFF * trails_off(in_context, form)
    )


def repeated_words(candidate: Candidate) -> int:
    keys = [word.key for word in _content(candidate)]
    return len(keys) - len(set(keys))


def _content(candidate: Candidate) -> list[Word]:
    return [word for word in candidate.words if not is_grammar(word)]


def _foreign_words(candidate: Candidate, source: str) -> int:
    """Generated words such as 米 or 死去: often a fair abbreviation, sometimes an invented fact."""
    return sum(word.text.lstrip() not in source for word in _content(candidate))
