"""ROUGE over Japanese words."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from rouge_score.rouge_scorer import RougeScorer

from summarizer.text.words import morphemes

_UNSCORED = ("補助記号", "空白")


class Score(NamedTuple):
    precision: float
    recall: float
    f: float


def is_scored(tag: str) -> bool:
    return not tag.startswith(_UNSCORED)


def scored_words(text: str) -> list[str]:
    """UniDic short units, without punctuation and spaces."""
    return [text[unit.start : unit.end] for unit in morphemes(text) if is_scored(unit.tag)]


def rouge(variant: str, reference: Sequence[str], summary: Sequence[str]) -> Score:
    """`variant` is `rouge1`, `rouge2` or `rougeL`."""
    return Score(*_scorer(variant).score(reference, summary)[variant])


class _AlreadySplit:
    """rouge-score's own tokenizer drops everything but ASCII."""

    def tokenize(self, words: Sequence[str]) -> Sequence[str]:
        return words


@cache
def _scorer(variant: str) -> RougeScorer:
    return RougeScorer([variant], tokenizer=_AlreadySplit())
