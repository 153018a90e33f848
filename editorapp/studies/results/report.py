"""What a study's result page shows."""

from collections import Counter, defaultdict
from typing import Any

from django.utils.translation import gettext_lazy as _

from editorapp.studies.models import Study, trials_of
from editorapp.studies.planning import paper
from editorapp.studies.records import Exclusion, study_records
from editorapp.studies.results import plots
from editorapp.studies.results.analysis import Analysis, analyse, assumptions, observation, verdict
from editorapp.studies.running.blind_rating import agreement
from editorapp.studies.running.participation import standings
from editorapp.studies.statistics.comparison import (
    BLIND_RATINGS,
    RATINGS,
    TIME,
    Comparison,
    Observation,
    ratios_by_editor,
)

_EFFECTS = {"editor": _("editor"), "article": _("article"), "order": _("order")}


def report(study: Study) -> dict[str, Any]:
    conditions = [condition.name for condition in study.conditions.all()]
    slots = list(study.slots.all())
    edits: list[Observation] = []
    excesses: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    excluded = _never_opened(study)
    for record in study_records(study):
        place = (record["slot"], record["condition"])
        excluded[record["excluded"], *place] += 1
        if not record["excluded"]:
            edits.append(observation(record))
            if record["draft"] is not None:
                excesses[place].append((record["draft_length"] - record["limit"], record[TIME]))
    sections = []
    analyses = analyse(edits, conditions, [slot.name for slot in slots])
    for slot, analysis in zip(slots, analyses, strict=True):
        reasons = [(None, _("Analysed")), *Exclusion.choices]
        counts = [
            (label, [excluded[reason, slot.name, condition] for condition in conditions])
            for reason, label in reasons
            if reason != Exclusion.PRACTICE
        ]
        sections.append(
            _section(analysis, conditions)
            | {
                "slot": slot,
                "paper": paper.SECONDS.get(slot.limit) if study.repeats_paper else None,
                "excess_plot": plots.time_against_excess(
                    [excesses[slot.name, c] for c in conditions]
                ),
                "agreement": agreement(study, slot),
                "exclusions": [row for n, row in enumerate(counts) if n == 0 or any(row[1])],
            }
        )
    return {
        "conditions": [(name, n % plots.SHAPES) for n, name in enumerate(conditions)],
        "baseline": conditions[0],
        "sections": sections,
        "standings": standings(study),
    }


def _never_opened(study: Study) -> Counter[tuple[str | None, str, str]]:
    trials = trials_of(study).filter(claim=None, is_practice=False)
    rows = trials.values_list("participant__withdrawn_at", "slot__name", "condition__name")
    return Counter(
        (Exclusion.WITHDREW if withdrawn else Exclusion.NOT_OPENED, slot, condition)
        for withdrawn, slot, condition in rows.iterator()
    )


def _section(analysis: Analysis, conditions: list[str]) -> dict[str, Any]:
    by_condition = {comparison.condition: comparison for comparison in analysis.comparisons}
    return {
        "times": [(d, by_condition.get(d.condition)) for d in analysis.descriptions],
        "comparisons": [
            _comparison(analysis, comparison, series)
            for series, comparison in enumerate(analysis.comparisons, 1)
        ],
        "ratings": _table(analysis, (*RATINGS, "edit_distance")),
        "blind_ratings": _table(analysis, BLIND_RATINGS),
        "time_plot": analysis.edits and plots.times_by_condition(analysis.edits, conditions),
    }


def _comparison(analysis: Analysis, comparison: Comparison, series: int) -> dict[str, Any]:
    ratios = ratios_by_editor(analysis.edits, comparison, analysis.baseline)
    return {
        "condition": comparison.condition,
        "ratio": comparison.ratio,
        "verdict": verdict(comparison, analysis.baseline),
        "assumptions": assumptions(comparison),
        "effects": [_EFFECTS[name] for name in comparison.effects],
        "plot": ratios and plots.editors_ratios(ratios, comparison.ratio, series),
    }


def _table(analysis: Analysis, names: tuple[str, ...]) -> dict[str, Any]:
    return {
        "means": [
            (d.condition, [(d.means.get(n), d.counts.get(n)) for n in names])
            for d in analysis.descriptions
        ],
        "differences": [
            (c.condition, [c.differences.get(n) for n in names]) for c in analysis.comparisons
        ],
    }
