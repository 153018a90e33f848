"""Which models have followed which."""

from django.db.models import Q

from editorapp.drafting.models import ModelVersion, Slot


def successor_ids(version: ModelVersion) -> set[int]:
    """Return the models that going back to this one would reject.

    They have been its language's default since it was, or are relatives that followed it in slots.
    """
    later = Q(pk__in=[])
    if version.served_at:
        later |= Q(language=version.language, served_at__gt=version.served_at)
    if version.assigned_at:
        followed = Q(assigned_at__gt=version.assigned_at) | Q(slots__isnull=False)
        later |= followed & Q(pk__in=_family_ids(version))
    return set(ModelVersion.objects.filter(later).values_list("pk", flat=True)) - {version.pk}


def can_go_back_to(version: ModelVersion) -> bool:
    """Tell whether it has a place to return to: as the default, or in a relative's slots."""
    if version.is_current or version.pruned_at:
        return False
    if version.served_at or not version.assigned_at:
        return bool(version.served_at)
    return Slot.objects.filter(model_version__in=successor_ids(version)).exists()


def _family_ids(version: ModelVersion) -> list[int]:
    """Return the models that descend from the same first one."""
    roots: dict[int, int] = {}
    for pk, parent_id in ModelVersion.objects.order_by("pk").values_list("pk", "parent"):
        roots[pk] = roots[parent_id] if parent_id else pk
    return [pk for pk, root in roots.items() if root == roots[version.pk]]
