"""Adding, changing and removing slots."""

from django.db import transaction
from django.db.models import ProtectedError

from editorapp.drafting.jobs import request_missing_drafts
from editorapp.drafting.models import Draft, Job, Slot


def save_slot(slot: Slot) -> None:
    slot.save()
    if slot.is_active:
        request_missing_drafts()
    else:
        Job.objects.filter(slot=slot, recipe=None, state=Job.State.WAITING).delete()


def remove_slot(slot: Slot) -> bool:
    """Returns False, and removes nothing, once anyone has worked on it."""
    try:
        with transaction.atomic():
            Draft.objects.filter(slot=slot).delete()
            slot.delete()
    except ProtectedError:
        return False
    return True
