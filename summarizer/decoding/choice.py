"""Choosing one draft among the candidates.

The one that the likely ones agree with most is taken (minimum Bayes risk). The weights here were
chosen on held-out articles.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.process import cdist

from summarizer.checks.certainty import dropped_qualifiers, may_drop_qualifiers
from summarizer.checks.reading import Reading
from summarizer.corpus import Article
from summarizer.decoding.brief import Brief
from summarizer.decoding.budgets import Budget
from summarizer.models.vocabulary import Vocabulary, is_grammar
from summarizer.text.facts import amounts, loanwords
from summarizer.text.form import Form, fault, trails_off
from summarizer.text.language import Language, join
from summarizer.text.traits import depth, is_full_stop
from summarizer.text.words import Word

_COMPARED = 5000
"""Characters of the article that words are looked for in: more than the model reads."""
_CHECKED = 300
"""About what the model reads."""
_LEAST_SURE = -0.4
"""Log-probability for each word. A last sentence below this is more often junk than not."""

# In units of log-probability.
_PER_REPEATED_WORD = 3.0
_PER_FOREIGN_WORD = 3.0
_PER_CUT_LOANWORD = 3.0
_PER_UNSEEN_PATTERN = 2.0
_TRAILING_OFF = 100.0
_PER_WARNING = 8.0


class _Vote(NamedTuple):
    per_character: float
    temperature: float
    same_words: float
    few_edits: float


_AMONG_LIMITS = _Vote(0, 2, 120, 120)
_AMONG_LENGTHS = _Vote(0.15, 4, 120, 0)
"""Told exactly "17", a model pads if it has less to say. So it is told several lengths."""


class Candidate(NamedTuple):
    words: list[Word]
    score: float
    """Its log-probability, less any penalty for copying."""
    budget: Budget
    text: str
    """The words joined, but for any part that an editor typed."""
    totals: Sequence[float] = ()
    """The log-probability so far, after each word."""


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
    ordinary = [plain(candidate) for candidate in sound]
    scores = _scores(ordinary, [_merit(c, source, form, vocabulary) for c in ordinary])
    if vocabulary.language == Language.JAPANESE:
        _charge_for_warnings(scores, ordinary, Reading(f"{source[:_CHECKED]}\n{given}"))
    return [sound[i] for i in np.argsort(-scores, kind="stable")]


def _scores(candidates: list[Candidate], merits: list[float]) -> NDArray[np.float64]:
    vote = _AMONG_LIMITS if candidates[0].budget.is_limit else _AMONG_LENGTHS
    texts = [candidate.text for candidate in candidates]
    lengths = np.array([len(text) for text in texts])
    own = np.array(merits) + vote.per_character * lengths
    weights = np.exp((own - own.max()) / vote.temperature)
    keys = [[w.key for w in c.words if not w.tag.startswith("補助記号")] for c in candidates]
    agreement = vote.same_words * cdist(keys, keys, scorer=Indel.normalized_similarity)
    if vote.few_edits:
        edit_rates = cdist(texts, texts, scorer=Levenshtein.distance) / lengths
        agreement = agreement - vote.few_edits * edit_rates
    return np.asarray(own + agreement @ (weights / weights.sum()))


def _charge_for_warnings(
    scores: NDArray[np.float64], candidates: list[Candidate], article: Reading
) -> None:
    """For a lost negation or hedge. The check is slow, so only the leader gets it."""
    checked = set()
    while (leader := int(scores.argmax())) not in checked:
        checked.add(leader)
        summary = Reading(candidates[leader].text)
        if may_drop_qualifiers(summary, article) and any(dropped_qualifiers(summary, article)):
            scores[leader] -= _PER_WARNING


def without_guesswork(candidate: Candidate, brief: Brief) -> Candidate:
    """Less its last sentence, if the model only wrote that to fill the room."""
    words, totals = candidate.words, candidate.totals
    ends = [n for n, word in enumerate(words[:-1], 1) if is_full_stop(word)]
    ends = [n for n in ends if not sum(map(depth, words[:n]))]
    if not ends or not candidate.budget.is_limit or brief.prefix or brief.keep or brief.least:
        return candidate
    kept = ends[-1]
    if (totals[-1] - totals[kept - 1]) / (len(words) - kept) >= _LEAST_SURE:
        return candidate
    return candidate._replace(words=words[:kept], text=join(words[:kept]), totals=totals[:kept])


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
