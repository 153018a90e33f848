"""A claim and its edits, with what the desk's every call needs of them."""

from typing import NamedTuple

from django.db.models import QuerySet

from editorapp.desk.models import Claim, Edit
from editorapp.prepared import Prepared


class Work(NamedTuple):
    """What an action changes. Read it in the action's own transaction, so that it stays true."""

    claim: Claim
    edits: list[Edit]


def claim_numbered(pk: int) -> Claim | None:
    return next(iter(_claims(pk)), None)


def edits_of(claim: Claim) -> list[Edit]:
    """In the order of the page."""
    edits = _edits(claim.pk)
    for edit in edits:
        edit.claim = claim
    return edits


@Prepared
def _claims(pk: int) -> QuerySet[Claim]:
    found = Claim.objects.filter(pk=pk).select_related("revision", "article__dispatch")
    return found.defer("revision__search_text")


@Prepared
def _edits(claim_id: int) -> QuerySet[Edit]:
    found = Edit.objects.filter(claim=claim_id).select_related("slot", "draft")
    return found.defer("draft__settings", "draft__created_at").order_by("slot__limit", "slot_id")
