"""Removing the files of old retrained models. Each is about 9 MB."""

from django.db.models import Q
from django.utils import timezone

from editorapp.core.locks import exclusive
from editorapp.drafting.models import ModelVersion
from editorapp.drafting.versions import MODELS_LOCK
from editorapp.learning.models import Run
from editorapp.studies.models import Condition, Study

MAX_KEPT_SERVED = 5
MAX_KEPT_UNSERVED = 2


@exclusive(MODELS_LOCK)
def prune() -> None:
    """Remove old models' files, but not a starter's, an import's, or any that are still needed."""
    retrained = ModelVersion.objects.filter(pk__in=Run.objects.values("candidate"), pruned_at=None)
    served = retrained.filter(served_at__isnull=False, is_current=False).order_by("-served_at")
    unserved = retrained.filter(served_at=None).order_by("-pk")
    needed = (
        Q(is_current=True)
        | Q(pk__in=Condition.objects.values("recipe__model_version"))
        | Q(pk__in=Study.objects.values("help_model"))
        | Q(pk__in=Run.objects.unfinished().values("parent"))
        | Q(pk__in=Run.objects.filter(state=Run.State.PASSED).values("candidate"))
    )
    old = [
        *served.values_list("pk", flat=True)[MAX_KEPT_SERVED:],
        *unserved.values_list("pk", flat=True)[MAX_KEPT_UNSERVED:],
    ]
    unneeded = retrained.filter(pk__in=old).exclude(pk__in=retrained.filter(needed))
    unneeded.update(manifest=b"", weights=b"", pruned_at=timezone.now())
