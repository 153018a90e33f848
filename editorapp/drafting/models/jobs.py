"""The jobs that need the drafting model or the verifier."""

from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.utils import timezone

from editorapp.articles.models import Revision
from editorapp.drafting.house_style import house_style
from editorapp.drafting.models.drafts import Draft, Recipe
from editorapp.drafting.models.slots import LimitField, Slot
from editorapp.drafting.models.versions import ModelVersion, VerifierVersion
from editorapp.drafting.reasons import translate_reason
from editorapp.jobs.models import Job, JobQuerySet, JobState
from editorapp.jobs.queues import Task
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.counting import Rule
from summarizer.text.form import Form

_KEEP_DONE_JOBS = timedelta(days=30)


class DraftJob(Job):
    """An order for one draft."""

    retries_errors = True

    class Kind(models.TextChoices):
        DRAFT = "draft"
        VERIFY = "verify"
        """A draft that the verifier chooses. For the desk, it replaces one that is there."""

    kind = models.CharField(max_length=16, choices=Kind, default=Kind.DRAFT)
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="jobs")
    slot = models.ForeignKey(Slot, models.CASCADE)
    recipe = models.ForeignKey(Recipe, models.CASCADE, null=True, blank=True)
    """None for the desk's own draft."""
    draft = models.ForeignKey(Draft, models.SET_NULL, null=True, blank=True)
    """What the recipe gave."""

    class Meta:
        db_table = "drafting_job"
        constraints = (
            models.UniqueConstraint(
                fields=["revision", "slot", "kind"],
                condition=models.Q(recipe=None),
                name="one_job_per_draft",
            ),
            models.UniqueConstraint(
                fields=["revision", "slot", "recipe"], name="one_job_per_recipe"
            ),
        )
        indexes = (
            models.Index(fields=["state", "recipe", "revision"], name="jobs_in_order"),
            models.Index(fields=["state", "id"], name="jobs_by_state"),
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.revision_id}/{self.slot_id}: {self.state}"

    @cached_property
    def constraints(self) -> DraftConstraints:
        return self.recipe.constraints(self.slot) if self.recipe else self.slot.styled_constraints

    @property
    def reason(self) -> str:
        """Return why it failed, in the reader's language."""
        return translate_reason(self.error)

    @classmethod
    def expired(cls) -> JobQuerySet[Any]:
        """Return the desk's old jobs. A failure stays in sight, and a study's job has its draft."""
        done = cls.objects.filter(state=JobState.DONE, recipe=None)
        return done.filter(finished_at__lt=timezone.now() - _KEEP_DONE_JOBS)


class HelpRequest(Job):
    """Something that an editor asked of the model, and the answer. It is kept, for the timings."""

    max_attempts = 1
    timeout = timedelta(seconds=settings.TANZAKU_HELP_SECONDS)

    class Kind(models.TextChoices):
        ALTERNATIVES = "alternatives"
        FINISH = "finish"
        KEEP = "keep"
        SHORTEN = "shorten"

    kind = models.CharField(max_length=16, choices=Kind)
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    slot = models.ForeignKey(Slot, models.PROTECT)
    text = models.TextField(blank=True)
    """The editor's text, or for `finish` the part of it to go on from."""
    words = models.JSONField(default=list)
    answers = models.JSONField(default=list)
    """Texts, best first. None at all if the request cannot fit."""
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, blank=True)
    """The model that answered. A study sets it beforehand."""
    verifier = models.ForeignKey(VerifierVersion, models.PROTECT, null=True, blank=True)
    """The verifier that ranks the answers, if it does so in time."""

    class Meta:
        indexes = (models.Index(fields=["state", "created_at"], name="help_by_state"),)

    @property
    def constraints(self) -> DraftConstraints:
        prefix = self.text if self.kind == self.Kind.FINISH else ""
        # A study names its model, and its help must not change with the word list.
        base = self.slot.constraints if self.model_version_id else self.slot.styled_constraints
        return replace(base, prefix=prefix, keep=tuple(self.words))


class TransientRequest(Job):
    """A job whose row lasts only as long as its caller waits for the answers."""

    max_attempts = 1
    timeout: ClassVar[timedelta]

    title = models.TextField(blank=True)
    body = models.TextField(blank=True)
    answers = models.JSONField(default=list)

    class Meta:
        abstract = True

    @classmethod
    def expired(cls) -> JobQuerySet[Any]:
        """Return those whose callers died before they could delete them."""
        return cls.objects.filter(created_at__lt=timezone.now() - 2 * cls.timeout)

    def call(self, task: Task, timeout: timedelta | None = None) -> bool:
        """Have a worker do it, fill in the results, and tell whether it succeeded in time."""
        self.save()
        stored = type(self).objects.filter(pk=self.pk)
        try:
            task.send()
            stored.wait((timeout or self.timeout).total_seconds())
            self.refresh_from_db()
        finally:
            stored.delete()
        return self.state == JobState.DONE


class TextRequest(TransientRequest):
    """The API's call for drafts of a text that is no article. If none comes, `error` says why."""

    timeout = timedelta(seconds=settings.TANZAKU_HELP_SECONDS)

    slot = models.ForeignKey(Slot, models.CASCADE, null=True, blank=True, related_name="+")
    """The slot that the call names or matches, whose model answers."""
    language = models.CharField(max_length=8)
    limit = LimitField()
    rule = models.CharField(max_length=16)
    form = models.CharField(max_length=16)
    count = models.PositiveSmallIntegerField(default=1)
    """How many drafts are wanted, at most."""
    model_name = models.CharField(max_length=100, blank=True)

    @property
    def constraints(self) -> DraftConstraints:
        style = house_style(self.language, self.slot.width if self.slot else "")
        return DraftConstraints(self.limit, Form(self.form), Rule(self.rule), style=style)


class VerifyRequest(TransientRequest):
    """Texts that another worker wants the verifier to assess."""

    timeout = timedelta(seconds=60)

    verifier = models.ForeignKey(VerifierVersion, models.CASCADE)
    is_urgent = models.BooleanField()
    texts = models.JSONField()
