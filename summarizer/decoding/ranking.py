"""Ordering candidates without a verifier.

The best is the one that the likely ones agree with most (minimum Bayes risk).
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.process import cdist

from summarizer.backends.base import Candidate
from summarizer.checks.certainty import dropped_qualifiers, may_drop_qualifiers
from summarizer.checks.parsed_text import ParsedText
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.filters import Evidence, is_sound
from summarizer.decoding.weights import DecodingWeights
from summarizer.text.facts import loanwords
from summarizer.text.form import BRACKETS, Form, trails_off
from summarizer.text.language import Language

_TRAILING_OFF_PENALTY = 100.0
"""Enough to put a text that stops in mid-phrase behind all others."""


def rank(
    candidates: Sequence[Candidate],
    constraints: DraftConstraints,
    evidence: Evidence,
    weights: DecodingWeights,
) -> list[Candidate]:
    """Return the candidates that are fit to show, best first.

    They are judged by their ordinary wording, so that a house word cannot change the choice.
    """
    candidates = [evidence.with_ordinary_text(candidate) for candidate in candidates]
    distinct = {c.ordinary_text: c for c in sorted(candidates, key=lambda c: c.log_prob)}
    sound = [c for c in distinct.values() if is_sound(c, constraints, evidence)]
    if not sound:
        return []
    texts = [candidate.ordinary_text for candidate in sound]
    base_scores = np.array([rerank_score(c, constraints.form, evidence, weights) for c in sound])
    scores = base_scores + _expected_agreement(texts, base_scores, evidence.language, weights)
    if evidence.language == Language.JAPANESE and weights.per_lost_qualifier:
        _penalise_lost_qualifiers(scores, texts, evidence, weights.per_lost_qualifier)
    return [sound[i] for i in np.argsort(-scores, kind="stable")]


def rerank_score(
    candidate: Candidate, form: Form, evidence: Evidence, weights: DecodingWeights
) -> float:
    text = candidate.ordinary_text
    foreign_words = 0 if candidate.is_paraphrase else evidence.foreign_words(text)
    return (
        candidate.log_prob
        + weights.per_character * len(text)
        - weights.per_repeated_word * repeated_words(text, evidence)
        - weights.per_foreign_word * foreign_words
        - weights.per_cut_loanword * len(loanwords(text) - evidence.loanwords)
        - _TRAILING_OFF_PENALTY * trails_off(evidence.language.words(text), form)
    )


def repeated_words(text: str, evidence: Evidence) -> int:
    keys = [word.key for word in evidence.content_words(text)]
    return len(keys) - len(set(keys))


def _expected_agreement(
    texts: list[str], scores: NDArray[np.float64], language: Language, weights: DecodingWeights
) -> NDArray[np.float64]:
    probs = np.exp((scores - scores.max()) / weights.temperature)
    keys = [[w.key for w in language.words(t) if not w.tag.startswith("補助記号")] for t in texts]
    shared_words = cdist(keys, keys, scorer=Indel.normalized_similarity)
    edit_rates = cdist(texts, texts, scorer=Levenshtein.distance) / [len(text) for text in texts]
    agreement = weights.word_agreement * shared_words - weights.edit_agreement * edit_rates
    return np.asarray(agreement @ (probs / probs.sum()))


def _penalise_lost_qualifiers(
    scores: NDArray[np.float64], texts: list[str], evidence: Evidence, penalty: float
) -> None:
    """Penalise a lost negation or hedge. The check is slow, so only each new leader gets it."""
    article, checked = ParsedText(evidence.opening), set()
    while (leader := int(scores.argmax())) not in checked:
        checked.add(leader)
        summary = ParsedText(texts[leader])
        if may_drop_qualifiers(summary, article) and any(dropped_qualifiers(summary, article)):
            scores[leader] -= penalty


def without_last_sentence(candidate: Candidate) -> Candidate | None:
    """Return the candidate up to the end of its last sentence but one, if it has several."""
    tokens = candidate.tokens
    depths = accumulate(
        sum(t.count(pair[0]) - t.count(pair[1]) for pair in BRACKETS) for t in tokens
    )
    pairs = enumerate(zip(tokens[:-1], depths, strict=False), 1)
    ends = [end for end, (token, depth) in pairs if token in ("。", ".") and not depth]
    if not ends:
        return None
    tail = "".join(tokens[ends[-1] :])
    if not candidate.text.lower().endswith(tail.lower()):  # An editor's prefix may spell it anew.
        return None
    stop = tokens[ends[-1] - 1]
    ordinary = candidate.without_house_words.rsplit(stop, tail.count(stop) + 1)[0]
    return candidate._replace(
        text=candidate.text[: -len(tail)],
        tokens=tokens[: ends[-1]],
        without_house_words=ordinary and ordinary + stop,
    )
