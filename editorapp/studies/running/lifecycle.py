"""Starting and closing a study."""

from random import SystemRandom

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.articles.locks import lock_articles
from editorapp.core.locks import exclusive
from editorapp.core.refusal import RefusalError
from editorapp.desk import claims, reservations
from editorapp.desk.models import Claim
from editorapp.drafting.models import Slot
from editorapp.drafting.versions import version_id_for
from editorapp.studies.models import Participant, Study, Trial, revisions_used
from editorapp.studies.planning.changes import changing
from editorapp.studies.planning.preview import PlanPreview
from editorapp.studies.running.blind_rating import RATINGS_LOCK, hide_unrated
from editorapp.studies.statistics.assignment import assign


def start(study: Study, digest: str) -> None:
    """Freeze the plan, provided that it is still the one whose `digest` the researcher saw."""
    with changing(study):
        study.refresh_from_db()
        lock_articles(pk__in=study.candidates.values("article"))  # No editor opens one meanwhile.
        preview = PlanPreview(study)
        if preview.problems:
            raise RefusalError(preview.problems[0])
        if digest != preview.digest:
            raise RefusalError(_("Not started: the plan or its articles have just changed."))
        _write_trials(preview)
        reservations.reserve(_article_ids(study))
        if study.allowed_help:
            _freeze_help_models(study, preview.slots)
        study.idle_seconds = settings.TANZAKU_IDLE_SECONDS
        study.left_out = preview.left_out_counts
        study.state, study.started_at = Study.State.RUNNING, timezone.now()
        study.save()


@exclusive(RATINGS_LOCK)
def close(study: Study) -> None:
    """End the editing for good, and give the articles back to the desk, except to its raters."""
    lock_articles(pk__in=_article_ids(study))
    running = Study.objects.filter(pk=study.pk, state=Study.State.RUNNING)
    if running.update(state=Study.State.CLOSED, closed_at=timezone.now()):
        claims.abandon(Claim.objects.filter(trial__participant__study=study))
        reservations.release(_article_ids(study))
        hide_unrated(study.raters.all(), revisions_used(study))
    study.refresh_from_db()


def _write_trials(preview: PlanPreview) -> None:
    study, conditions = preview.study, preview.conditions
    # Not by the seed, which is published: that would give the pseudonyms away.
    users = SystemRandom().sample(preview.editors, len(preview.editors))
    digits = len(str(len(users)))
    participants = [
        Participant.objects.create(study=study, user=user, pseudonym=f"P{number:0{digits}}")
        for number, user in enumerate(users, 1)
    ]
    tasks = assign(len(users), len(conditions), preview.items, preview.practice, study.seed)
    Trial.objects.bulk_create(
        Trial(
            participant=participants[task.editor],
            position=task.position,
            is_practice=task.is_practice,
            revision_id=task.item.article,
            slot_id=task.item.slot,
            condition=conditions[task.condition],
            draft=preview.drafts.get(conditions[task.condition], {}).get(task.item),
        )
        for task in tasks
    )


def _freeze_help_models(study: Study, slots: list[Slot]) -> None:
    study.help_model_id = version_id_for(slots[0])
    for slot in slots[1:]:
        if (version_id := version_id_for(slot)) != study.help_model_id:
            Trial.objects.filter(participant__study=study, slot=slot).update(help_model=version_id)


def _article_ids(study: Study) -> list[int]:
    return list(revisions_used(study).values_list("article", flat=True))
