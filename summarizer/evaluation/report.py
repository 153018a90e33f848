"""The figures that `evaluate` prints."""

from collections.abc import Iterable, Sequence
from importlib.metadata import version
from statistics import fmean
from typing import NamedTuple

from summarizer.corpus import Article, Reference
from summarizer.evaluation.bootstrap import RESAMPLES, SEED, Difference, paired_bootstrap
from summarizer.evaluation.distance import edit_rate
from summarizer.evaluation.meteor import meteor
from summarizer.evaluation.overlap import NGRAM_SIZES, overlaps
from summarizer.evaluation.rouge import rouge_of_texts
from summarizer.text.counting import graphemes
from summarizer.text.facts import numbers
from summarizer.text.form import fault
from summarizer.text.language import Language

Metrics = dict[str, float]
"""One draft's figures, each from 0 to 1 but for the edit rate."""


class Pair(NamedTuple):
    article: Article
    reference: Reference
    draft: str


def draft_metrics(pair: Pair, limit: int | None, language: Language = Language.JAPANESE) -> Metrics:
    """Score one draft. ROUGE and METEOR see only its first `limit` characters."""
    reference = pair.reference.text
    draft = pair.draft
    trimmed = trim(pair.draft, limit)
    row: Metrics = {}
    for variant, score in rouge_of_texts(reference, trimmed, language).items():
        row |= {f"{variant}_f": score.f, f"{variant}_recall": score.recall}
    row["meteor"] = meteor(reference, trimmed, language)
    row["edit_rate"] = edit_rate(draft.replace("\n", " "), reference.replace("\n", " "))
    if limit is not None:
        row["over"] = length(draft) > limit
    row["broken"] = fault(draft, pair.reference.form, language) is not None
    row["unknown_number"] = not numbers(draft) <= numbers(pair.article.text)
    return row


def means(rows: Sequence[Metrics]) -> dict[str, float]:
    """Return each metric's mean, as a percentage."""
    return {name: _percentage([row[name] for row in rows]) for name in rows[0]}


def scores(pairs: Iterable[Pair], limit: int | None) -> dict[str, float]:
    return means([draft_metrics(pair, limit) for pair in pairs])


def compare(baseline: Sequence[Metrics], rows: Sequence[Metrics], name: str) -> Difference:
    pairs = [(before[name], after[name]) for before, after in zip(baseline, rows, strict=True)]
    return paired_bootstrap(pairs, range(len(pairs)))


def length_variance(lengths: Iterable[float], wanted: Iterable[float]) -> float:
    """Return Var, Equation 7 of Makino et al."""
    return 0.001 * fmean((a - b) ** 2 for a, b in zip(lengths, wanted, strict=True))


def overlap(
    pairs: Iterable[Pair], limit: int | None, language: Language = Language.JAPANESE
) -> dict[str, float | None]:
    """Map each n to the mean n-gram overlap of the drafts that have n words, or to `None`."""
    rows = [overlaps(trim(pair.draft, limit), pair.article.text, language) for pair in pairs]
    columns = {n: [row[n] for row in rows if n in row] for n in NGRAM_SIZES}
    return {str(n): _percentage(values) if values else None for n, values in columns.items()}


def signature(language: Language, trimmed_to: object, *, has_intervals: bool = False) -> str:
    """Describe how the scores were computed. Only scores with one signature are comparable."""
    is_english = language == Language.ENGLISH
    fields = {
        "lang": language,
        "tok": "alnum-lower" if is_english else f"unidic-lite-{version('unidic-lite')}",
        "punct": "no",
        "stem": "porter" if is_english else "no",
        "lcs": "summary" if is_english else "text",
        "trim": trimmed_to or "no",
        "rouge": f"rouge-score-{version('rouge-score')}",
        "meteor": f"exact+stem,nltk-{version('nltk')}",
        **({"bootstrap": RESAMPLES, "seed": SEED} if has_intervals else {}),
        "v": 1,
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items())


def trim(text: str, limit: int | None) -> str:
    return "".join(graphemes(text)[:limit])


def length(text: str) -> int:
    return len(graphemes(text))


def _percentage(values: Sequence[float]) -> float:
    return round(100 * fmean(values), 1)
