"""Systems' headlines as a Markdown table, each compared with the first."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from benchmarks.pretrained.corpus import HEADLINE_LIMIT
from summarizer.corpus import Example
from summarizer.evaluation.report import Metrics, Pair, compare, draft_metrics, length, means
from summarizer.text.language import Language

_COLUMNS = {
    "rouge1_f": "R-1 F",
    "rouge2_f": "R-2 F",
    "rougeL_f": "R-L F",
    "rougeL_recall": "R-L R",
    "over": "%over",
}
_COMPARED = ("rougeL_f", "rougeL_recall", "over")


class System(NamedTuple):
    name: str
    texts: list[str]
    """Empty where there was no draft."""
    seconds: float | None = None
    """Of one core, for each article."""


def table(systems: Sequence[System], examples: Sequence[Example]) -> str:
    changes = [f"Change in {_COLUMNS[name]}" for name in _COMPARED]
    head = ["System", *_COLUMNS.values(), "Length", "No draft", "Seconds", *changes]
    rows = [head, ["---", *["--:"] * (len(head) - 1)]]
    scores = [_scored(system, examples) for system in systems]
    for system, own in zip(systems, scores, strict=True):
        mean = means(own)
        rows.append(
            [
                system.name,
                *(f"{mean[name]:.1f}" for name in _COLUMNS),
                f"{fmean(length(text) for text in system.texts if text):.0f}",
                str(system.texts.count("")),
                "" if system.seconds is None else f"{system.seconds:.1f}",
                *("" if own is scores[0] else _change(scores[0], own, name) for name in _COMPARED),
            ]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _scored(system: System, examples: Sequence[Example]) -> list[Metrics]:
    return [
        draft_metrics(Pair(e.article, e.references[0], text), HEADLINE_LIMIT, Language.ENGLISH)
        for e, text in zip(examples, system.texts, strict=True)
    ]


def _change(baseline: Sequence[Metrics], scores: Sequence[Metrics], name: str) -> str:
    before, after, low, high = compare(baseline, scores, name)
    return f"{after - before:+.1f} ({low:+.1f}, {high:+.1f})"
