"""METEOR (Lavie and Agarwal 2007) with exact and stem matches, computed by NLTK."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from nltk.stem.porter import PorterStemmer
from nltk.translate.meteor_score import single_meteor_score
from rouge_score.tokenize import tokenize

from summarizer.evaluation.rouge import is_scored
from summarizer.text.language import Language
from summarizer.text.words import morphemes

_porter = lru_cache(maxsize=65536)(PorterStemmer().stem)


class _Stemmer(NamedTuple):
    stem: Callable[[str], str]


class _NoSynonyms:
    def synsets(self, word: str) -> list[object]:
        return []


def meteor(reference: str, summary: str, language: Language) -> float:
    """Score the words that ROUGE scores. A Japanese word's stem is its dictionary form."""
    if language == Language.ENGLISH:
        expected, actual = tokenize(reference, None), tokenize(summary, None)
        stemmer = _Stemmer(_porter)
    else:
        reference_pairs, summary_pairs = _with_lemmas(reference), _with_lemmas(summary)
        expected = [word for word, _ in reference_pairs]
        actual = [word for word, _ in summary_pairs]
        lemmas = dict(reference_pairs + summary_pairs)
        stemmer = _Stemmer(lambda word: lemmas[word])
    return float(single_meteor_score(expected, actual, stemmer=stemmer, wordnet=_NoSynonyms()))


def _with_lemmas(text: str) -> list[tuple[str, str]]:
    units = [(text[u.start : u.end].lower(), u.lemma) for u in morphemes(text) if is_scored(u.tag)]
    return [(word, lemma or word) for word, lemma in units]
