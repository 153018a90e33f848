"""How much the editors have had to change a version's drafts."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from editorapp.desk.models import Claim, Edit, Purpose
from summarizer.evaluation.distance import edit_distance

LATEST = 1000


class Effort(NamedTuple):
    slot: str
    edits: int
    distance: float
    """The mean, in characters."""
    unchanged: float
    """Percent."""


def efforts(version_id: int) -> list[Effort]:
    """By slot, over the latest first edits. A later edit did not start from the draft."""
    edits = Edit.objects.filter(
        draft__model_version=version_id,
        purpose=Purpose.DAILY,
        state=Edit.State.SUBMITTED,
        claim__origin=Claim.Origin.NEW,
    )
    distances: dict[tuple[int, str], list[int]] = defaultdict(list)
    rows = edits.order_by("-pk").values_list("slot__limit", "slot__name", "draft__text", "text")
    for limit, slot, draft, text in rows[:LATEST]:
        distances[limit, slot].append(edit_distance(draft, text))
    return [
        Effort(slot, len(found), fmean(found), 100 * found.count(0) / len(found))
        for (_, slot), found in sorted(distances.items())
    ]
