"""Several models' drafts of the same articles, as one table. It runs no model."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from summarizer.decoding.constraints import DraftConstraints
from summarizer.evaluation.bootstrap import paired_bootstrap
from summarizer.evaluation.distance import edit_distance
from summarizer.evaluation.rouge import VARIANTS, rouge_of_texts
from summarizer.text.counting import count, graphemes
from summarizer.text.language import Language

PERCENTAGES = ("fit", "fallback", *(f"{variant}_f" for variant in VARIANTS))
MEASURES = ("fit", "fallback", "warnings", "seconds", "edit_distance", *PERCENTAGES[2:])


class Task(NamedTuple):
    """What every model was asked for one article."""

    constraints: DraftConstraints
    reference: str | None = None


class Result(NamedTuple):
    """What one model made of a task."""

    text: str | None
    warnings: int
    seconds: float
    fallback: str | None = None
    """The `Fallback`, if a model server did not write it."""


class Figure(NamedTuple):
    """A model's mean, and its paired difference from the first model, with a 95% interval."""

    mean: float
    difference: float | None = None
    low: float | None = None
    high: float | None = None


def compare(
    tasks: Sequence[Task],
    results: Sequence[Sequence[Result]],
    language: Language,
    *,
    with_rouge: bool = True,
) -> list[dict[str, Figure]]:
    """Return each model's figures, given its result for each task.

    A measure that nothing could be measured for is left out. ROUGE loads 90 MB of libraries.
    """
    scores = [
        [
            _score(task, result, language, with_rouge)
            for task, result in zip(tasks, own, strict=True)
        ]
        for own in results
    ]
    return [
        {
            name: _figure(name, rows, scores[0] if number else None)
            for name in MEASURES
            if any(name in row for row in rows)
        }
        for number, rows in enumerate(scores)
    ]


def _score(task: Task, result: Result, language: Language, with_rouge: bool) -> dict[str, float]:
    """Measure one result. A missing draft does not fit, and is as far off as an empty one."""
    text = result.text or ""
    row = {
        "fit": 100 * (bool(text) and task.constraints.fits(text)),
        "fallback": 100 * bool(result.fallback),
        "seconds": result.seconds,
    }
    if text:
        row["warnings"] = result.warnings
    if task.reference:
        row["edit_distance"] = edit_distance(text, task.reference.replace("\n", " "))
        if with_rouge:
            rouge = rouge_of_texts(task.reference, _trimmed(text, task.constraints), language)
            row |= {f"{variant}_f": 100 * score.f for variant, score in rouge.items()}
    return row


def _trimmed(text: str, constraints: DraftConstraints) -> str:
    """Return as much of the text as fits, so that running over earns no ROUGE."""
    kept = graphemes(text)[: int(2 * constraints.limit)]
    while count("".join(kept), constraints.rule) > constraints.limit:
        kept.pop()
    return "".join(kept)


def _figure(
    name: str, rows: Sequence[dict[str, float]], baseline: Sequence[dict[str, float]] | None
) -> Figure:
    mean = fmean(row[name] for row in rows if name in row)
    both = zip(baseline, rows, strict=True) if baseline else ()
    pairs = [(before[name], after[name]) for before, after in both if name in before.keys() & after]
    if not pairs:
        return Figure(mean)
    before, after, low, high = (x / 100 for x in paired_bootstrap(pairs, range(len(pairs))))
    if len(pairs) == 1:  # Its interval would have no width.
        return Figure(mean, after - before)
    return Figure(mean, after - before, low, high)
