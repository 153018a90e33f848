"""Choosing one draft among the candidates of several budgets.

A LenEmb model told "17" writes 17 characters, and pads with junk if it has less to say. So the
model is asked for several lengths, and the candidate that the likely ones agree with most is taken
(minimum Bayes risk). The weights here were chosen on validation data.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from summarizer.corpus import Article
from summarizer.models.vocabulary import Vocabulary, is_grammar
from summarizer.text.counting import count
from summarizer.text.facts import amounts, loanwords
from summarizer.text.form import Form, fault, trails_off
from summarizer.text.words import Word, split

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
    log_probability: float
    budget: int

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words)


def choose(
    candidates: Sequence[Candidate],
    article: Article,
    limit: int,
    form: Form,
    vocabulary: Vocabulary,
) -> Candidate | None:
    """`None` if no candidate is fit to show."""
    known = amounts(article.text)
    source = f"{article.title[:_COMPARED]}\n{article.body.lstrip()[:_COMPARED]}"
    by_text = {c.text: c for c in sorted(candidates, key=lambda c: c.log_probability)}
    sound = [
        candidate
        for text, candidate in by_text.items()
        if count(text) <= limit
        and amounts(text) <= known
        # With nothing to copy that fits, the model fills the budget with stock news words.
        and 2 * _foreign_words(candidate, source) < len(_content(candidate))
        and not fault(text, form)
    ]
    if not sound:
        return None
    merits = np.array([_merit(candidate, source, form, vocabulary) for candidate in sound])
    weights = np.exp((merits - merits.max()) / _TEMPERATURE)
    keys = [[w.key for w in c.words if not w.tag.startswith("補助記号")] for c in sound]
    agreement = cdist(keys, keys, scorer=Indel.normalized_similarity) @ (weights / weights.sum())
    return sound[int(np.argmax(merits + _AGREEMENT * agreement))]


def _merit(candidate: Candidate, source: str, form: Form, vocabulary: Vocabulary) -> float:
    keys = [word.key for word in _content(candidate)]
    in_context = split(candidate.text)  # The candidate's own words are tagged as in the article.
    return (
        candidate.log_probability
        + _PER_CHARACTER * len(candidate.text)
        - _PER_REPEATED_WORD * (len(keys) - len(set(keys)))
        - _PER_FOREIGN_WORD * _foreign_words(candidate, source)
        - _PER_CUT_LOANWORD * len(loanwords(candidate.text) - loanwords(source))
        - _PER_UNSEEN_PATTERN * vocabulary.unseen_patterns(in_context)
        - _TRAILING_OFF * trails_off(in_context, form)
    )


def _content(candidate: Candidate) -> list[Word]:
    return [word for word in candidate.words if not is_grammar(word)]


def _foreign_words(candidate: Candidate, source: str) -> int:
    """Generated words such as 米 or 死去: often a fair abbreviation, sometimes an invented fact."""
    return sum(word.text not in source for word in _content(candidate))
