"""The time ratios in a study's download. To save memory, only six numbers per edit are held."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from django.utils import translation

from editorapp.studies.models import Study
from editorapp.studies.records import Record
from editorapp.studies.results.analysis import comparison_to_json
from editorapp.studies.statistics.comparison import TIME, compare_times
from editorapp.studies.statistics.effects import Design


def ratios_to_json(study: Study, records: Iterable[Record]) -> dict[str, Any]:
    conditions = [condition.name for condition in study.conditions.all()]
    labels = {
        "slot": [slot.name for slot in study.slots.all()],
        "condition": conditions,
        "editor": sorted(study.participants.values_list("pseudonym", flat=True)),
        "article": sorted(study.candidates.values_list("article__key", flat=True)),
    }
    codes = {name: {label: n for n, label in enumerate(known)} for name, known in labels.items()}
    rows = (
        (*(codes[name][record[name]] for name in labels), record["order"], record[TIME])
        for record in records
        if not record["excluded"]
    )
    dtype = [(name, "intp") for name in labels] + [("order", "float"), (TIME, "float")]
    edits = np.fromiter(rows, dtype)
    comparisons = []
    for slot, slot_name in enumerate(labels["slot"]):
        for condition, name in enumerate(conditions[1:], 1):
            pair = edits[(edits["slot"] == slot) & np.isin(edits["condition"], (0, condition))]
            design = Design(pair["editor"], pair["article"], pair["condition"] > 0, pair["order"])
            with translation.override("en"):
                comparison = compare_times(name, design, pair[TIME])
                comparisons.append(comparison_to_json(comparison, slot_name, conditions[0]))
    return {"baseline": conditions[0], "comparisons": comparisons}
