"""Asking a worker to try a model beside a slot's current one."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from editorapp.core.refusal import RefusalError
from editorapp.drafting.models import ModelVersion, Slot
from editorapp.learning.models import ModelTrial
from editorapp.learning.runs import TRAIN_TASK
from editorapp.learning.trial_articles import choose_articles

NO_ARTICLES = gettext_noop(
    "There is no article to try it on. Import some in the slot’s language first."
)


def request(slot: Slot, version: ModelVersion | None, user: User) -> ModelTrial:
    """Order a trial of the model, or with None of the language's default."""
    defaults = ModelVersion.objects.without_files().filter(language=slot.language, is_current=True)
    candidate, current = version or defaults.first(), slot.model_version or defaults.first()
    if candidate is None or candidate == current:
        raise RefusalError(_("Choose a model other than the one that drafts for the slot now."))
    if not choose_articles(slot, [], user):
        raise RefusalError(_(NO_ARTICLES))
    order = {"slot": slot, "candidate": candidate, "current": current, "requested_by": user}
    under_way = ModelTrial.objects.unfinished().filter(**order).first()
    trial: ModelTrial = under_way or ModelTrial.objects.create(**order)
    TRAIN_TASK.send()
    return trial


def remove(trial: ModelTrial) -> None:
    """Delete it. A worker that is running it stops after its next draft."""
    trial.delete()
