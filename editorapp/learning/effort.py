"""How much the editors have had to change a version's drafts."""

from collections import defaultdict
from collections.abc import Collection
from statistics import fmean
from typing import NamedTuple

from editorapp.desk.models import Claim, Edit, Purpose
from editorapp.drafting.models import Draft
from summarizer.evaluation.distance import edit_distance

MAX_EDITS = 1000


class Effort(NamedTuple):
    slot: str
    edits: int
    mean_distance: float
    percent_unchanged: float


def efforts(version_ids: Collection[int]) -> dict[int, list[Effort]]:
    """Return each version's effort by slot. Only first edits count: they began with its draft."""
    edited = Draft.objects.filter(
        edit__purpose=Purpose.DAILY,
        edit__state=Edit.State.SUBMITTED,
        edit__claim__origin=Claim.Origin.NEW,
    )
    newest_first = edited.order_by("-pk").values("edit")  # The drafts' order needs no sorting.
    columns = ("draft__model_version", "slot__limit", "slot__name", "draft__text", "text")
    rows = Edit.objects.values_list(*columns, "edit_distance")
    of_each = [
        rows.filter(pk__in=newest_first.filter(model_version=version_id)[:MAX_EDITS])
        for version_id in version_ids
    ]
    distances: dict[tuple[int, float, str], list[int]] = defaultdict(list)
    for version_id, limit, slot, draft, text, distance in rows.none().union(*of_each, all=True):
        distances[version_id, limit, slot].append(
            edit_distance(draft, text) if distance is None else distance
        )
    by_version: dict[int, list[Effort]] = {version_id: [] for version_id in version_ids}
    for (version_id, _, slot), found in sorted(distances.items()):
        unchanged = 100 * found.count(0) / len(found)
        by_version[version_id].append(Effort(slot, len(found), fmean(found), unchanged))
    return by_version
