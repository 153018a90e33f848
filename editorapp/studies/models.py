"""A study's plan, and its link to the work that was done under it."""

import secrets

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from editorapp.articles.models import Revision
from editorapp.desk.models import Claim
from editorapp.drafting.models import Draft, ModelVersion, Recipe, Slot, VerifierVersion
from summarizer.text.language import Language


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


class Study(models.Model):
    """A timing experiment. Once it has started, only its state and its raters change."""

    class State(models.TextChoices):
        PLANNING = "planning", _("Being planned")
        RUNNING = "running", _("Running")
        CLOSED = "closed", _("Closed")

    name = models.CharField(max_length=100)
    state = models.CharField(max_length=16, choices=State, default=State.PLANNING)
    repeats_paper = models.BooleanField(default=False)
    seed = models.PositiveIntegerField(default=new_seed)
    editors = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")
    raters = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="studies_to_rate")
    """Only their scores count. Those of a rater who is taken off are kept, but not used."""
    slots = models.ManyToManyField(Slot, related_name="+")
    candidates = models.ManyToManyField(Revision, related_name="+")
    """The articles chosen. Each one that gets every draft is allocated to one slot."""
    articles_per_slot = models.PositiveSmallIntegerField(null=True, blank=True)
    practice_items = models.PositiveSmallIntegerField(default=2)
    instructions = models.TextField(blank=True)
    consent = models.TextField(blank=True)  # Added to the standard statement.

    allowed_help = models.JSONField(default=list, blank=True)
    verifier = models.ForeignKey(VerifierVersion, models.PROTECT, null=True, blank=True)
    """Used for warnings and help. The verifier that chooses drafts is set in each condition."""
    least_seconds = models.PositiveIntegerField(default=1)
    most_seconds = models.PositiveIntegerField(default=600)
    most_break_seconds = models.PositiveIntegerField(default=120)

    # Written at the start.
    help_model = models.ForeignKey(ModelVersion, models.PROTECT, null=True, blank=True)
    idle_seconds = models.PositiveIntegerField(null=True, blank=True)
    left_out = models.JSONField(default=dict, blank=True)  # Counts of unused candidates, by reason.
    started_at = models.DateTimeField(null=True, blank=True)
    closed_at = models.DateTimeField(null=True, blank=True)

    @property
    def language(self) -> str:
        """Return the language that all its slots share."""
        return self.slots.values_list("language", flat=True).first() or Language.JAPANESE.value

    def conditions_with_models(self) -> list["Condition"]:
        """Return the conditions with their models and verifiers, but without those large files."""
        versions = ("recipe__model_version", "recipe__verifier")
        files = [f"{version}__{file}" for version in versions for file in ("manifest", "weights")]
        return list(self.conditions.select_related(*versions).defer(*files))


class Condition(models.Model):
    class Kind(models.TextChoices):
        IN_LENGTH = "in-length", _("In-length draft, by a chosen model version")
        OVERLENGTH = "overlength", _("Overlength draft, from a larger budget")
        OVERRUN = "overrun", _("Overlength draft, from a natural overrun")
        NO_DRAFT = "no-draft", _("No draft")
        UPLOADED = "uploaded", _("Drafts uploaded from another system")

    study = models.ForeignKey(Study, models.CASCADE, related_name="conditions")
    name = models.CharField(max_length=50)
    kind = models.CharField(max_length=16, choices=Kind)
    rank = models.IntegerField(default=0)  # The first condition is the baseline.
    recipe = models.ForeignKey(Recipe, models.PROTECT, null=True, blank=True)
    uploads = models.ManyToManyField(Draft, related_name="+")

    class Meta:
        ordering = ("rank", "pk")
        constraints = (
            models.UniqueConstraint(fields=["study", "name"], name="condition_named_once"),
        )

    def __str__(self) -> str:
        return self.name


class Participant(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    pseudonym = models.CharField(max_length=16)
    consented_at = models.DateTimeField(null=True, blank=True)
    consented_to = models.TextField(blank=True)  # The statement, as it was shown.
    withdrawn_at = models.DateTimeField(null=True, blank=True)
    has_declined = models.BooleanField(default=False)  # They left without ever consenting.

    class Meta:
        constraints = (models.UniqueConstraint(fields=["study", "user"], name="takes_part_once"),)

    def __str__(self) -> str:
        return self.pseudonym


class Trial(models.Model):
    """One item on one participant's list. It protects its draft and model from deletion."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trials")
    position = models.PositiveIntegerField()
    is_practice = models.BooleanField(default=False)
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    slot = models.ForeignKey(Slot, models.PROTECT, related_name="+")
    condition = models.ForeignKey(Condition, models.PROTECT, related_name="trials")
    draft = models.ForeignKey(Draft, models.PROTECT, null=True, blank=True, related_name="+")
    claim = models.OneToOneField(Claim, models.SET_NULL, null=True, blank=True)
    help_model = models.ForeignKey(
        ModelVersion, models.PROTECT, null=True, blank=True, related_name="+"
    )
    """Its slot's model when the study started, if that is not the study's `help_model`."""
    is_exposed = models.BooleanField(default=False)  # The article reached the desk meanwhile.

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["participant", "position"], name="one_trial_per_place"),
            models.UniqueConstraint(fields=["participant", "revision"], name="article_met_once"),
        )


class Judgement(models.Model):
    """An independent rater's scores for one text, whoever or whatever wrote it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="judgements")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    text = models.TextField()
    rater = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    readability = models.PositiveSmallIntegerField()
    informativeness = models.PositiveSmallIntegerField()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["study", "revision", "text", "rater"], name="text_judged_once"
            ),
            models.CheckConstraint(
                condition=models.Q(readability__range=(1, 5), informativeness__range=(1, 5)),
                name="judgement_1_to_5",
            ),
        )

    def __str__(self) -> str:
        return self.text


def trials_of(study: Study) -> models.QuerySet[Trial]:
    return Trial.objects.filter(participant__study=study)


def counted_judgements(study: Study) -> models.QuerySet[Judgement]:
    """Return the scores of the raters who have not been excluded."""
    return study.judgements.filter(rater__in=study.raters.all())


def revisions_used(study: Study) -> models.QuerySet[Revision]:
    return Revision.objects.filter(pk__in=trials_of(study).values("revision"))
