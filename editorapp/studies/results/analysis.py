"""Every comparison of a set of edits, slot by slot. It needs no database."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from editorapp.studies.statistics.comparison import (
    MEASURES,
    TIME,
    Comparison,
    Description,
    Observation,
    compare,
    describe,
)
from editorapp.studies.statistics.effects import Lack

_LACKS = {
    Lack.EDITORS: gettext_lazy("Too little data: each condition needs at least 3 editors."),
    Lack.ARTICLES: gettext_lazy("Too little data: each condition needs at least 3 articles."),
    Lack.EDITS: gettext_lazy("Too little data: more edits are needed for an interval."),
    Lack.CONFOUNDED: gettext_lazy(
        "Too little data: the condition cannot be told apart from the editors, articles or order."
    ),
    Lack.VARIATION: gettext_lazy("Too little data: all the values are the same."),
}


@dataclass(frozen=True)
class Analysis:
    slot: str
    baseline: str
    edits: list[Observation]
    descriptions: list[Description]
    comparisons: list[Comparison]


def observation(record: Mapping[str, Any]) -> Observation:
    labels = {name: record[name] for name in ("editor", "article", "condition", "order", "slot")}
    values = {name: record[name] for name in (TIME, *MEASURES) if record.get(name) is not None}
    return Observation(**labels, values=values)


def analyse(
    edits: Sequence[Observation], conditions: Sequence[str], slots: Iterable[str]
) -> list[Analysis]:
    """The first condition is the baseline."""
    baseline, *others = conditions
    found = []
    for slot in slots:
        own = [edit for edit in edits if edit.slot == slot]
        descriptions = [d for condition in conditions if (d := describe(own, condition))]
        comparisons = [compare(own, condition, baseline) for condition in others]
        found.append(Analysis(slot, baseline, own, descriptions, comparisons))
    return found


def verdict(comparison: Comparison, baseline: str) -> str:
    """The comparison in a sentence or two."""
    if comparison.lack or not comparison.ratio:
        return str(_LACKS[comparison.lack or Lack.EDITS])
    ratio, low, high = comparison.ratio
    details = {"condition": comparison.condition, "baseline": baseline}
    details["percent"] = f"{100 * abs(ratio - 1):.0f}"
    if high < 1:
        return _("“%(condition)s” took %(percent)s%% less time than “%(baseline)s”.") % details
    if low > 1:
        return _("“%(condition)s” took %(percent)s%% more time than “%(baseline)s”.") % details
    return (
        _(
            "The interval includes 1, so these edits do not show whether “%(condition)s” or "
            "“%(baseline)s” is faster."
        )
        % details
    )


def assumptions(comparison: Comparison) -> list[str]:
    """What the ratio takes on trust, for want of an effect that could not be fitted."""
    texts = {
        "editor": _(
            "Few editors or none met both conditions, so this holds only if editors were allotted "
            "to them at random."
        ),
        "article": _(
            "Articles could not be compared with themselves, so this holds only if they were "
            "allotted to the conditions at random."
        ),
    }
    return [
        text for name, text in texts.items() if comparison.ratio and name not in comparison.effects
    ]


def as_data(analyses: Sequence[Analysis]) -> dict[str, Any]:
    """What `analyze_timings --json` prints."""
    return {
        "baseline": analyses[0].baseline,
        "comparisons": [
            comparison_as_data(comparison, analysis.slot, analysis.baseline)
            | {"differences": {name: d._asdict() for name, d in comparison.differences.items()}}
            for analysis in analyses
            for comparison in analysis.comparisons
        ],
        "conditions": [
            {"slot": analysis.slot or None, **asdict(description)}
            for analysis in analyses
            for description in analysis.descriptions
        ],
    }


def comparison_as_data(comparison: Comparison, slot: str, baseline: str) -> dict[str, Any]:
    ratio, low, high = comparison.ratio or (None, None, None)
    return {
        "condition": comparison.condition,
        "ratio": ratio,
        "low": low,
        "high": high,
        "slot": slot or None,
        "effects": comparison.effects,
        "message": None if comparison.ratio else verdict(comparison, baseline),
        "assumptions": assumptions(comparison),
    }
