"""The cost of a sampled summary: the deltas of Makino et al.'s Equations 2 and 4."""

from collections.abc import Callable, Sequence

from summarizer.backends.base import Trainable
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.evaluation.rouge import Score, rouge, scored_keys
from summarizer.text.counting import count
from summarizer.text.language import Language, join
from summarizer.text.words import Word
from summarizer.training.settings import Objective, Settings
from summarizer.verifier.verdicts import Assessor

Costs = Callable[[Article, DraftConstraints, Sequence[str]], list[float]]
"""Returns the cost of each text. The first text is the reference, and the rest are samples."""


def mrt_cost(
    reference: str, sample: str, language: Language = Language.JAPANESE, variant: str = "rougeL"
) -> float:
    """Return minus the ROUGE recall, which a longer sample can only improve."""
    return -_rouge(variant, language.words(reference), language.words(sample)).recall


def golc_cost(
    reference: str,
    sample: str,
    budget: float,
    language: Language = Language.JAPANESE,
    variant: str = "rougeL",
    *,
    rewards_f: bool = False,
    measure: Callable[[str], float] = count,
) -> float:
    """Return the excess length, minus the ROUGE of the words that lie within the budget."""
    within = language.words(sample)
    while within and measure(join(within)) > budget:
        within = within[:-1]
    score = _rouge(variant, language.words(reference), within)
    return max(0, measure(sample) - budget) - (score.f if rewards_f else score.recall)


def costs_for(backend: Trainable, settings: Settings, verifier: Assessor | None = None) -> Costs:
    """Return the objective's cost function. A verifier adds its cost, times `faithfulness`."""

    def overlap_cost(reference: str, sample: str, constraints: DraftConstraints) -> float:
        if settings.objective == Objective.MRT:
            return mrt_cost(reference, sample, backend.language)
        return golc_cost(
            reference,
            sample,
            constraints.exact_length or constraints.limit,
            backend.language,
            rewards_f=settings.rewards_f,
            measure=backend.length,
        )

    def costs(article: Article, constraints: DraftConstraints, texts: Sequence[str]) -> list[float]:
        reference = texts[0]
        totals = {text: overlap_cost(reference, text, constraints) for text in dict.fromkeys(texts)}
        if verifier and (samples := [text for text in totals if text != reference]):
            for text, assessment in zip(samples, verifier.assess(article, samples), strict=True):
                totals[text] += settings.faithfulness * assessment.cost
        return [totals[text] for text in texts]

    return costs


def _rouge(variant: str, reference: Sequence[Word], sample: Sequence[Word]) -> Score:
    return rouge(variant, scored_keys(reference), scored_keys(sample))
