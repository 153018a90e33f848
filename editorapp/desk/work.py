"""A claim with its edits, which is what each of the desk's calls works on."""

from typing import NamedTuple

from editorapp.desk.models import Claim, Edit


class Work(NamedTuple):
    claim: Claim
    edits: list[Edit]


def edits_of(claim: Claim) -> list[Edit]:
    """Return the claim's edits in the order of the page."""
    edits = claim.edits.select_related("slot", "draft").defer("draft__settings")
    return list(edits.order_by("slot__limit", "slot_id"))
