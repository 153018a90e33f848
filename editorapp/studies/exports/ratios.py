"""The time ratios in a study's download. It holds six numbers for each edit, not the edits."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from django.utils import translation

from editorapp.studies.models import Study
from editorapp.studies.records import Record
from editorapp.studies.results.analysis import comparison_as_data
from editorapp.studies.statistics.comparison import TIME, compare_times
from editorapp.studies.statistics.effects import Design


def ratios_of(study: Study, records: Iterable[Record]) -> dict[str, Any]:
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
    edits = np.fromiter(
        rows, [*((name, np.intp) for name in labels), ("order", float), (TIME, float)]
    )
    comparisons = []
    for slot, slot_name in enumerate(labels["slot"]):
        for condition, name in enumerate(conditions[1:], 1):
            pair = edits[(edits["slot"] == slot) & np.isin(edits["condition"], (0, condition))]
            design = Design(pair["editor"], pair["article"], pair["condition"] > 0, pair["order"])
            with translation.override("en"):
                found = compare_times(name, design, pair[TIME])
                comparisons.append(comparison_as_data(found, slot_name, conditions[0]))
    return {"baseline": conditions[0], "comparisons": comparisons}
