"""Ordering new drafts for unopened articles. An edit keeps the draft that it began with."""

from typing import Any

from django.db import transaction

from editorapp.desk.models import Claim, QueueEntry
from editorapp.drafting import orders
from editorapp.drafting.models import Draft, ModelVersion, Slot
from editorapp.drafting.versions import slots_of

_MAX_REDRAFTED = 500
"""Articles at the head of the queue."""


@transaction.atomic
def redraft_unopened(slot: Slot) -> None:
    orders.order_again(_unopened_revision_ids(slot), [slot])


def redraft_after_stand_in(version_id: int, **signal: Any) -> None:
    """Have the model replace the drafts that the default wrote in its place."""
    version = ModelVersion.objects.without_files().get(pk=version_id)
    for slot in slots_of(version):
        drafts = Draft.objects.offered().filter(
            slot=slot,
            revision__in=_unopened_revision_ids(slot),
            settings__stands_in_for=version.name,
        )
        if revision_ids := list(drafts.values_list("revision", flat=True)):
            orders.order_again(revision_ids, [slot])


def _unopened_revision_ids(slot: Slot) -> list[int]:
    opened = Claim.objects.daily().filter(state=Claim.State.EDITING).values("article")
    waiting = QueueEntry.objects.exclude(article__in=opened).order_by("-priority", "-revision_id")
    waiting = waiting.filter(revision__language=slot.language)
    return list(waiting.values_list("revision", flat=True)[:_MAX_REDRAFTED])
