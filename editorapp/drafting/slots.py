"""Adding, changing and removing slots."""

from django.db import transaction
from django.db.models import ProtectedError

from editorapp.core.locks import lock_table
from editorapp.drafting.models import Draft, DraftJob, Slot
from editorapp.drafting.orders import order_missing


def save_slot(slot: Slot) -> None:
    slot.save()
    if slot.is_active:
        order_missing()
    else:
        DraftJob.objects.waiting().filter(slot=slot, recipe=None).delete()


def remove_slot(slot: Slot) -> bool:
    """Delete the slot and its drafts. If anyone has worked on it, keep it and return `False`."""
    try:
        with transaction.atomic():
            lock_table(Slot)  # Or an import that has read the slots would add jobs for this one.
            Draft.objects.filter(slot=slot).delete()
            slot.delete()
    except ProtectedError:
        return False
    return True
