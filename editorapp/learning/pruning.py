"""Removing the files of old retrained models. Each is several megabytes."""

from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from editorapp.core.locks import exclusive
from editorapp.drafting.models import ModelVersion
from editorapp.drafting.versions import MODELS_LOCK
from editorapp.learning.models import Run
from editorapp.studies.models import Condition, Study, Trial

MAX_KEPT_SERVED = 5
MAX_KEPT_UNSERVED = 2


@exclusive(MODELS_LOCK)
def prune() -> None:
    """Remove old models' files, but not a starter's, an import's, or any that are still needed."""
    retrained = ModelVersion.objects.filter(pk__in=Run.objects.values("candidate"), pruned_at=None)
    in_use = ModelVersion.objects.in_use()
    unused = retrained.exclude(pk__in=in_use).alias(used_at=Coalesce("assigned_at", "served_at"))
    served = unused.filter(used_at__isnull=False).order_by("-used_at")
    unserved = unused.filter(used_at=None).order_by("-pk")
    needed = (
        Q(pk__in=Condition.objects.values("recipe__model_version"))
        | Q(pk__in=Study.objects.values("help_model"))
        | Q(pk__in=Trial.objects.values("help_model"))
        | Q(pk__in=Run.objects.unfinished().values("parent"))
        | Q(pk__in=Run.objects.filter(state=Run.State.PASSED).values("candidate"))
    )
    old = [
        *served.values_list("pk", flat=True)[MAX_KEPT_SERVED:],
        *unserved.values_list("pk", flat=True)[MAX_KEPT_UNSERVED:],
    ]
    unneeded = retrained.filter(pk__in=old).exclude(pk__in=retrained.filter(needed))
    unneeded.update(manifest=b"", weights=b"", pruned_at=timezone.now())
