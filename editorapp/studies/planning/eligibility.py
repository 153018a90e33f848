"""Which articles a study may use."""

from collections.abc import Collection
from typing import Any

from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Substr
from django.utils.translation import gettext_lazy as _

from editorapp.articles.models import Revision, held_back
from editorapp.desk.models import Claim, Dismissal, QueueEntry
from editorapp.desk.reservations import is_seen_by
from editorapp.drafting.languages import belongs_elsewhere
from editorapp.drafting.models import ModelVersion
from editorapp.drafting.versions import training_fingerprints
from editorapp.studies.models import Study, Trial
from summarizer.models.fingerprints import OPENING, fingerprint


class Obstacle(models.TextChoices):
    LANGUAGE = "language", _("In another language than the slots")
    RESERVED = "reserved", _("In another running study")
    SEEN = "seen", _("A participant has seen it")
    ON_DESK = "on-desk", _("Urgent, being edited or summarised: the desk needs it")
    HELD = "held", _("Embargoed, withheld or cancelled by its sender")
    LEARNT = "learnt", _("The model was trained on it")
    REPEAT = "repeat", _("Repeats another chosen article")
    NO_DRAFT = "no-draft", _("No draft in one of the conditions")
    SPARE = "spare", _("Not needed")


def models_used(study: Study) -> QuerySet[ModelVersion]:
    """Return the models that write the study's drafts, and those that would give help."""
    used = Q(pk__in=study.conditions.values("recipe__model_version"))
    if study.allowed_help:
        used |= Q(pk__in=study.slots.values("model_version"))
        if study.slots.filter(model_version=None).exists():
            used |= Q(is_current=True, language=study.language)
    return ModelVersion.objects.filter(used).only("name", "checksum")


def unsummarised_ids() -> QuerySet[Any, int]:
    """Return the ids of the current revisions that wait in the queue, or were taken out of it.

    No other is usable, and these are found without reading the archive.
    """
    dismissed = Dismissal.objects.filter(revision__is_current=True).values_list("revision")
    return QueueEntry.objects.values_list("pk", flat=True).union(dismissed)


def obstacles(study: Study, revision_ids: Collection[int]) -> dict[int, Obstacle]:
    """Map each unusable revision to its reason. Of those that begin alike, the first is kept."""
    editors = study.editors.all()
    to_be_rated = Trial.objects.filter(participant__study__raters__in=editors)
    revisions = Revision.objects.filter(pk__in=revision_ids).order_by("pk")
    copies = Revision.objects.filter(checksum__in=revisions.values("checksum"))
    seen = Q(checksum__in=copies.filter(is_seen_by(editors)).values("checksum"))
    seen |= Q(article__in=to_be_rated.values("revision__article"))
    worked_on = Claim.objects.daily().filter(
        Q(state=Claim.State.EDITING) | Q(submitted_at__isnull=False), article=OuterRef("article")
    )
    rules = {
        Obstacle.LANGUAGE: belongs_elsewhere(study.language),
        Obstacle.RESERVED: Q(article__reservation__isnull=False),
        Obstacle.SEEN: seen,
        Obstacle.ON_DESK: Q(Exists(worked_on)) | Q(article__is_urgent=True),
        Obstacle.HELD: held_back(),
    }
    first_obstacle = Case(*(When(rule, then=Value(name.value)) for name, rule in rules.items()))
    rows = revisions.values_list("pk", first_obstacle, Substr("body", 1, OPENING))
    training_sets = [
        training_fingerprints(version.checksum) or () for version in models_used(study)
    ]
    found, openings = {}, set()
    for pk, obstacle, body in rows.iterator():
        opening = fingerprint(body)
        if obstacle:
            found[pk] = Obstacle(obstacle)
        elif any(opening in trained_on for trained_on in training_sets):
            found[pk] = Obstacle.LEARNT
        elif opening in openings:
            found[pk] = Obstacle.REPEAT
        else:
            openings.add(opening)
    return found
