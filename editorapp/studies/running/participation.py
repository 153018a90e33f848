"""An editor's way through a study."""

from collections import Counter
from typing import NamedTuple

from django.db import models, transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from editorapp.articles.locks import lock_articles
from editorapp.core.locks import lock_names
from editorapp.desk.models import Claim, Edit, Purpose
from editorapp.desk.reservations import record_views
from editorapp.drafting.models import HelpRequest
from editorapp.studies.models import Participant, Study, Trial, revisions_used
from editorapp.studies.running.blind_rating import RATINGS_LOCK, forget_unused, hide_unrated
from editorapp.studies.running.exposure import has_seen_a_copy, mark_exposed

_FINISHED_STATES = (Claim.State.DONE, Claim.State.SKIPPED)


class Standing(models.TextChoices):
    INVITED = "invited", gettext_lazy("Has not consented")
    UNDER_WAY = "under-way", gettext_lazy("Has not finished")
    FINISHED = "finished", gettext_lazy("Finished")
    WITHDRAWN = "withdrawn", gettext_lazy("Withdrew")
    DECLINED = "declined", gettext_lazy("Declined")


class Progress(NamedTuple):
    done: int
    total: int
    standing: Standing


def progress(participant: Participant) -> Progress:
    is_done = Q(claim__state__in=_FINISHED_STATES)
    trials = participant.trials.filter(is_done | Q(revision__article__erased_at=None))
    counts = trials.aggregate(done=Count("pk", filter=is_done), total=Count("pk"))
    done, total = counts["done"], counts["total"]
    if participant.has_declined:
        return Progress(done, total, Standing.DECLINED)
    if participant.withdrawn_at:
        return Progress(done, total, Standing.WITHDRAWN)
    if participant.consented_at is None:
        return Progress(done, total, Standing.INVITED)
    return Progress(done, total, Standing.FINISHED if done == total else Standing.UNDER_WAY)


def standings(study: Study) -> dict[Standing, int]:
    """Count the participants by standing. Names could be matched with an export's pseudonyms."""
    counts = Counter(progress(participant).standing for participant in study.participants.all())
    return {standing: counts[standing] for standing in Standing}


def has_work(participant: Participant) -> bool:
    return _if_active(participant).exists() and _trials_left(participant).exists()


def consent_statement(study: Study) -> str:
    """Return what a participant consents to, in the language of the page."""
    standard = _(
        "This study records the texts that you write, your ratings, and when you type, point and "
        "scroll. Nothing that you write is published as news. The researchers get these records "
        "under a pseudonym and may share them; someone who knows when you worked might still "
        "guess which are yours. Taking part is voluntary. You can stop and go on later. You can "
        "withdraw at any time, which deletes your records here, though not from downloads that "
        "were made before."
    )
    return f"{standard}\n\n{study.consent}".strip()


@transaction.atomic
def consent(participant: Participant) -> None:
    _if_active(participant).filter(consented_at=None).update(
        consented_at=timezone.now(), consented_to=consent_statement(participant.study)
    )


def open_next(participant: Participant) -> Trial | None:
    """Return the item in hand, or else open the next. Return None if there is none to do."""
    upcoming = _trials_left(participant).order_by("position")
    # This reads all that the editor has ever seen, so it is kept out of the transaction.
    unopened = upcoming.filter(claim=None).first()
    is_known = unopened is not None and has_seen_a_copy(unopened)
    with transaction.atomic():
        _lock(participant)
        if (trial := upcoming.first()) is None:
            return None
        lock_articles(pk=trial.revision.article_id)  # Closing the study needs this lock too.
        if not upcoming.filter(pk=trial.pk).exists():  # Its article was erased meanwhile.
            return None
        if not _if_active(participant).exclude(consented_at=None).exists():
            return None
        if trial.claim is None:
            if is_known and trial == unopened:
                mark_exposed(trial)
            trial.claim = _create_claim(trial, participant.study)
            trial.save(update_fields=["claim"])
            record_views(participant.user, [trial.revision.article_id])
        return trial


@transaction.atomic
def withdraw(participant: Participant) -> None:
    """Delete all that they did. Whoever leaves before consenting has declined.

    The plan keeps their list, so that drop-outs can be counted.
    """
    _lock(participant)
    lock_names([RATINGS_LOCK])
    lock_articles(pk__in=participant.trials.values("revision__article"))
    Participant.objects.filter(pk=participant.pk, withdrawn_at=None).update(
        withdrawn_at=timezone.now(),
        has_declined=Q(consented_at=None),
        consented_at=None,
        consented_to="",
    )
    theirs = Claim.objects.filter(trial__participant=participant)
    requests = list(HelpRequest.objects.filter(helpuse__edit__claim__in=theirs).only("pk"))
    theirs.delete()
    HelpRequest.objects.filter(pk__in=[request.pk for request in requests]).delete()
    forget_unused(participant.study)
    hide_unrated(participant.study.raters.all(), revisions_used(participant.study))


def _trials_left(participant: Participant) -> QuerySet[Trial]:
    trials = participant.trials.filter(revision__article__erased_at=None)
    return trials.exclude(claim__state__in=_FINISHED_STATES)


def _lock(participant: Participant) -> None:
    lock_names([f"participant {participant.pk}"])


def _if_active(participant: Participant) -> QuerySet[Participant]:
    """Return a query that finds the participant if the study runs and they have not left."""
    return Participant.objects.filter(
        pk=participant.pk, withdrawn_at=None, study__state=Study.State.RUNNING
    )


def _create_claim(trial: Trial, study: Study) -> Claim:
    purpose = Purpose.PRACTICE if trial.is_practice else Purpose.STUDY
    claim = Claim.objects.create(
        article_id=trial.revision.article_id,
        revision=trial.revision,
        editor_id=trial.participant.user_id,
        expires_at=timezone.now(),
        ratings_asked=True,
        purpose=purpose,
        allowed_help=study.allowed_help,
        help_model_id=trial.help_model_id or study.help_model_id,
        verifier_id=study.verifier_id,
        idle_seconds=study.idle_seconds,
    )
    text = trial.draft.text if trial.draft else ""
    Edit.objects.create(claim=claim, slot=trial.slot, draft=trial.draft, purpose=purpose, text=text)
    return claim
