"""The cost of one sampled summary: the deltas of Makino et al.'s Equations 2 and 4."""

from collections.abc import Callable, Sequence

from summarizer.evaluation.rouge import Score, rouge, scored_keys
from summarizer.text.counting import count
from summarizer.text.language import join
from summarizer.text.words import Word

Measure = Callable[[Sequence[Word]], float]
Cost = Callable[[Sequence[Word], Sequence[Word], float, Measure], float]
"""Of a reference, a sample, the length that the sample was told, and how to measure it."""


def characters(words: Sequence[Word]) -> float:
    return count(join(words))


def mrt_cost(
    reference: Sequence[Word],
    sample: Sequence[Word],
    budget: float = 0,
    measure: Measure = characters,
    variant: str = "rougeL",
) -> float:
    """Minus ROUGE recall, which a longer sample can only improve."""
    return -_rouge(variant, reference, sample).recall


def golc_cost(
    reference: Sequence[Word],
    sample: Sequence[Word],
    budget: float,
    measure: Measure = characters,
    variant: str = "rougeL",
    part: str = "recall",
) -> float:
    """Only the words within the budget earn ROUGE. Each character (or word) beyond costs 1."""
    within = sample
    while measure(within) > budget:
        within = within[:-1]
    score: float = getattr(_rouge(variant, reference, within), part)
    return max(0, measure(sample) - budget) - score


def _rouge(variant: str, reference: Sequence[Word], sample: Sequence[Word]) -> Score:
    return rouge(variant, scored_keys(reference), scored_keys(sample))
