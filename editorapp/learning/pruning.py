"""Removing the files of old retrained models. Each is about 7 MB."""

from django.db.models import Q
from django.utils import timezone

from editorapp.core.locks import exclusive
from editorapp.drafting.models import ModelVersion
from editorapp.drafting.versions import MODELS_LOCK
from editorapp.learning.models import Run
from editorapp.studies.models import Condition, Study

KEPT_SERVED, KEPT_UNSERVED = 5, 2


@exclusive(MODELS_LOCK)
def prune() -> None:
    """Starters and imported models stay, and so does whatever a study or a run uses."""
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
    old = {
        *served.values_list("pk", flat=True)[KEPT_SERVED:],
        *unserved.values_list("pk", flat=True)[KEPT_UNSERVED:],
    } - set(retrained.filter(needed).values_list("pk", flat=True))
    retrained.filter(pk__in=old).update(manifest=b"", weights=b"", pruned_at=timezone.now())
