"""The cost of one sampled summary: the deltas of Makino et al.'s Equations 2 and 4."""

from collections.abc import Sequence

from summarizer.evaluation.rouge import is_scored, rouge
from summarizer.text.counting import count
from summarizer.text.words import Word


def mrt_cost(reference: Sequence[Word], sample: Sequence[Word], variant: str = "rougeL") -> float:
    """Minus ROUGE recall, which a longer sample can only improve."""
    return -rouge(variant, _scored(reference), _scored(sample)).recall


def golc_cost(reference: Sequence[Word], sample: Sequence[Word], variant: str = "rougeL") -> float:
    """Only the words within the reference's length earn recall. Each character beyond costs 1."""
    budget = _length(reference)
    return mrt_cost(reference, _trim(sample, budget), variant) + max(0, _length(sample) - budget)


def _trim(words: Sequence[Word], budget: float) -> Sequence[Word]:
    while _length(words) > budget:
        words = words[:-1]
    return words


def _length(words: Sequence[Word]) -> float:
    return count("".join(word.text for word in words))


def _scored(words: Sequence[Word]) -> list[str]:
    return [word.key for word in words if is_scored(word.tag)]
