"""When to retrain, from what, and how each run went."""

from datetime import time, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from editorapp.core.reasons import in_language
from editorapp.drafting.models import ModelVersion, Slot
from editorapp.drafting.models.slots import LimitField
from editorapp.drafting.reasons import translate_reason
from editorapp.jobs.models import Job, JobQuerySet

TRIAL_DAYS = 30
"""How long a trial is kept."""


class Schedule(models.Model):
    """When to retrain. There is at most one row."""

    class Frequency(models.TextChoices):
        NEVER = "never", _("Never")
        HOURLY = "hourly", _("Every hour")
        DAILY = "daily", _("Every day")
        WEEKLY = "weekly", _("Every week")

    frequency = models.CharField(max_length=16, choices=Frequency, default=Frequency.DAILY)
    weekday = models.PositiveSmallIntegerField(default=6)
    """Monday is 0."""
    time = models.TimeField(default=time(3))
    least_new = models.PositiveIntegerField(default=200)
    """The minimum number of summaries that no run has had yet."""
    promotes_itself = models.BooleanField(default=False)
    handled_until = models.DateTimeField(default=timezone.now)
    """Every scheduled time up to this one has been dealt with."""

    @classmethod
    def current(cls) -> "Schedule":
        return cls.objects.first() or cls.objects.get_or_create(pk=1)[0]


class Archive(models.Model):
    """A file of a newsroom's earlier articles and summaries. They never reach the desk."""

    name = models.CharField(max_length=255)
    checksum = models.CharField(max_length=64, unique=True)
    articles = models.PositiveIntegerField()
    summaries = models.PositiveIntegerField()
    added_at = models.DateTimeField(null=True, blank=True)
    """None until the last row is stored."""

    def __str__(self) -> str:
        return self.name


class ArchivedArticle(models.Model):
    archive = models.ForeignKey(Archive, models.CASCADE, related_name="rows")
    line = models.PositiveIntegerField()
    title = models.TextField(blank=True)
    body = models.TextField()
    summaries = models.JSONField()
    """A list of `[limit, form, text]`."""
    fingerprint = models.CharField(max_length=12)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["archive", "line"], name="row_stored_once"),)


class ModelDownload(Job):
    """An admin's order to add a model. It becomes a version once a worker has drafted with it."""

    class Stage(models.TextChoices):
        DOWNLOADING = "downloading", _("Downloading")
        CHECKING = "checking", _("Checking that it runs")

    source = models.CharField(max_length=500, blank=True)
    """A name on the hub, or a folder. Empty for the English starter, which brings its slots."""
    name = models.CharField(max_length=100, blank=True)
    language = models.CharField(max_length=8)
    stage = models.CharField(max_length=16, choices=Stage, default=Stage.DOWNLOADING)
    fault = models.JSONField(default=str, blank=True)
    """Why the model was refused, in every language."""

    def __str__(self) -> str:
        return self.name or gettext("English starter")

    @property
    def reason(self) -> str:
        """Return why it failed, in the reader's language."""
        return in_language(self.fault, get_language()) or translate_reason(self.error)


class ModelTrial(Job):
    """An admin's order to try a model beside a slot's current one, and afterwards the results."""

    slot = models.ForeignKey(Slot, models.CASCADE, related_name="+")
    candidate = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+")
    current = models.ForeignKey(
        ModelVersion, models.PROTECT, null=True, blank=True, related_name="+"
    )
    """None if the slot had no model."""
    requested_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    limit = LimitField(default=0)
    rule = models.CharField(max_length=16, blank=True)
    """The slot's limit and rule when it ran. An admin may have changed them since."""
    articles = models.JSONField(default=list)
    """A `TrialArticle` for each, which holds ids and no text."""
    drafts = models.JSONField(default=list)
    """For each of `versions`, and each article: `text`, `error`, `fallback` and `seconds`."""
    figures = models.JSONField(default=list)
    """For each of `versions`, the comparison's `Figure` by measure."""
    fault = models.JSONField(default=str, blank=True)
    """Why a model could not be loaded, in every language."""

    def __str__(self) -> str:
        return f"trial {self.pk}"

    @classmethod
    def expired(cls) -> JobQuerySet["ModelTrial"]:
        return cls.objects.filter(created_at__lt=timezone.now() - timedelta(days=TRIAL_DAYS))

    @property
    def versions(self) -> list[ModelVersion]:
        """Return the models, with the current one first as the baseline."""
        return [self.current, self.candidate] if self.current else [self.candidate]

    @property
    def reason(self) -> str:
        """Return why it failed, in the reader's language."""
        return in_language(self.fault, get_language()) or translate_reason(self.error)


class Run(Job):
    """One retraining: the job for a worker, and afterwards its record.

    It learns from what there was at `created_at`, so a second attempt can resume the first.
    """

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting for a worker")
        RUNNING = "running", _("In progress")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")
        REFUSED = "refused", _("Refused by the gate")
        PASSED = "passed", _("Passed: waiting for an admin")
        PROMOTED = "promoted", _("Promoted")
        DECLINED = "declined", _("Passed, but not used")

    class Stage(models.TextChoices):
        GATHERING = "gathering", _("Gathering the data")
        MLE = "mle", _("Training: MLE")
        GOLC = "golc", _("Training: GOLC")
        CHECKING = "checking", _("Comparing with the current model")

    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    requested_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    """None for the schedule."""
    device = models.CharField(max_length=100, blank=True)

    parent = models.ForeignKey(
        ModelVersion, models.PROTECT, null=True, blank=True, related_name="+"
    )
    candidate = models.ForeignKey(
        ModelVersion, models.PROTECT, null=True, blank=True, related_name="runs"
    )
    stage = models.CharField(max_length=16, choices=Stage, default=Stage.GATHERING)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    counts = models.JSONField(default=dict)
    """How many summaries were used, and how many left out."""
    curves = models.JSONField(default=dict)
    """Lists of `[step, loss]`, under `mle`, `golc` and `valid`."""
    verdict = models.JSONField(default=dict)
    """See `verdicts.to_json`."""

    def __str__(self) -> str:
        return f"run {self.pk}"

    @property
    def reason(self) -> str:
        """Return why it failed, in the reader's language."""
        return translate_reason(self.error)
