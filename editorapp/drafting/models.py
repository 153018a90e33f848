"""What is to be written, what wrote it, and the work still to do."""

import math
from dataclasses import replace
from datetime import timedelta

from django.db import models
from django.db.models.functions import Now

from editorapp.articles.models import Immutable, Revision
from editorapp.prepared import Prepared
from summarizer.checks.charset import Charset
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.counting import Rule, count
from summarizer.text.form import Form

SILENCE = timedelta(seconds=15)
"""A worker that has not reported for this long is taken for dead."""
QUEUES = DRAFT_QUEUE, HELP_QUEUE, TRAIN_QUEUE, VERIFY_QUEUE = "draft", "help", "train", "verify"
"""The second is for what an editor is waiting for, so that it never stands behind an import."""
LONE_QUEUES = (TRAIN_QUEUE, VERIFY_QUEUE)
"""Each needs a worker of its own, or drafts would wait for it."""
BEAT = "beat"
"""What the beat reports in place of queues."""


class Slot(models.Model):
    """A place to fill."""

    name = models.CharField(max_length=50, unique=True)
    language = models.CharField(max_length=8, default="ja")
    limit = models.PositiveSmallIntegerField()
    rule = models.CharField(
        max_length=16, choices=[(rule.value, rule.value) for rule in Rule], default="characters"
    )
    form = models.CharField(max_length=16, choices=[(form.value, form.value) for form in Form])
    charset = models.CharField(
        max_length=16,
        choices=[(name.value, name.value) for name in Charset],
        blank=True,
        default="",
    )
    is_active = models.BooleanField(default=True)
    """A retired slot keeps its edits and summaries, and gets no new ones."""

    class Meta:
        ordering = ("limit", "pk")

    def __str__(self) -> str:
        return self.name

    @property
    def constraints(self) -> DraftConstraints:
        return DraftConstraints(self.limit, Form(self.form), Rule(self.rule))

    def count(self, text: str) -> float:
        return count(text, Rule(self.rule))

    def excess(self, text: str) -> float:
        return max(0, self.count(text) - self.limit)


class ModelVersions(models.QuerySet["ModelVersion"]):
    def usable(self) -> "ModelVersions":
        return self.filter(pruned_at=None, fault="")

    def without_files(self) -> "ModelVersions":
        return self.defer("manifest", "weights")


class ModelVersion(Immutable):
    """A model's two files. They live here so that a worker needs no folder in common."""

    name = models.CharField(max_length=100, unique=True)
    checksum = models.CharField(max_length=64, unique=True)
    language = models.CharField(max_length=8)
    manifest = models.BinaryField()
    """`model.json`: vocabulary, settings, training data and scores."""
    weights = models.BinaryField()
    parent = models.ForeignKey("self", models.PROTECT, null=True, blank=True)
    is_starter = models.BooleanField(default=False)
    is_current = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    served_at = models.DateTimeField(null=True, blank=True)
    """When it last became current. Only such a version can be gone back to."""
    pruned_at = models.DateTimeField(null=True, blank=True)
    """Its files are gone. The row stays for the lineage, and for the drafts that it wrote."""
    fault = models.TextField(blank=True, default="")
    """Why it could not be loaded."""

    objects = ModelVersions.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["language"], condition=models.Q(is_current=True), name="one_current_model"
            ),
        )

    def __str__(self) -> str:
        return self.name


class VerifierVersion(Immutable):
    """A verifier's adapter. Its base is too large to keep here, and each worker gets its own."""

    name = models.CharField(max_length=100, unique=True)
    manifest = models.BinaryField()
    weights = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Draft(Immutable):
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="drafts")
    slot = models.ForeignKey(Slot, models.PROTECT)
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, blank=True)
    verifier = models.ForeignKey(VerifierVersion, models.PROTECT, null=True, blank=True)
    """The verifier that chose it among the model's candidates, if any."""
    settings = models.JSONField(default=dict)
    """How it was decoded."""
    text = models.TextField()
    is_current = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["revision", "slot"],
                condition=models.Q(is_current=True),
                name="one_current_draft",
            ),
        )

    def __str__(self) -> str:
        return self.text


class Recipe(Immutable):
    """A way to draft other than the desk's own. Its drafts are never current."""

    class Decoding(models.TextChoices):
        CONSTRAINED = "constrained"
        OVERLENGTH = "overlength"
        FREE = "free"
        """Only a draft that runs over the limit is kept."""

    model_version = models.ForeignKey(ModelVersion, models.PROTECT)
    decoding = models.CharField(max_length=16, choices=Decoding)
    least_over = models.PositiveSmallIntegerField(default=0)
    most_over = models.PositiveSmallIntegerField(default=0)
    """For `overlength`: how far the budgets exceed the limit, in percent."""
    verifier = models.ForeignKey(VerifierVersion, models.PROTECT, null=True, blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["model_version", "decoding", "least_over", "most_over"],
                condition=models.Q(verifier=None),
                name="recipe_stored_once",
            ),
            models.UniqueConstraint(
                fields=["model_version", "decoding", "least_over", "most_over", "verifier"],
                name="verified_recipe_stored_once",
            ),
        )

    def __str__(self) -> str:
        return f"{self.decoding} by {self.model_version_id}"

    def constraints(self, slot: Slot) -> DraftConstraints:
        if self.decoding != self.Decoding.OVERLENGTH:
            return replace(slot.constraints, free=self.decoding == self.Decoding.FREE)
        least = slot.limit + math.ceil(slot.limit * self.least_over / 100)
        most = slot.limit + slot.limit * self.most_over // 100
        return replace(slot.constraints, least=least, limit=max(least, most))


class Worker(models.Model):
    """A Celery process that is ready for work."""

    name = models.CharField(max_length=200, unique=True)
    device = models.CharField(max_length=100)
    queues = models.CharField(max_length=200, default=f"{DRAFT_QUEUE} {HELP_QUEUE}")
    seen_at = models.DateTimeField()

    # Of a `verify` worker.
    verifier = models.ForeignKey(VerifierVersion, models.SET_NULL, null=True, blank=True)
    """Set once it is ready."""
    downloaded = models.PositiveSmallIntegerField(null=True, blank=True)
    """In percent, while it fetches the verifier's base."""
    fault = models.TextField(blank=True, default="")
    """Why it has no verifier."""

    def __str__(self) -> str:
        return self.name

    @classmethod
    def alive(cls, queue: str = "") -> models.QuerySet["Worker"]:
        """By the database's clock, since the workers' machines may disagree on the time."""
        return cls.objects.filter(seen_at__gte=Now() - SILENCE, queues__contains=queue)

    @classmethod
    def can_draft(cls) -> bool:
        """An article that an editor has opened is drafted from either queue."""
        return bool(_drafters())


_drafters = Prepared(lambda: Worker.alive(DRAFT_QUEUE) | Worker.alive(HELP_QUEUE))


class Job(models.Model):
    class Kind(models.TextChoices):
        DRAFT = "draft"
        VERIFY = "verify"
        """A draft that the verifier chooses. For the desk, it replaces one that is there."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=16, choices=Kind, default=Kind.DRAFT)
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="jobs")
    slot = models.ForeignKey(Slot, models.CASCADE)
    recipe = models.ForeignKey(Recipe, models.CASCADE, null=True, blank=True)
    """None for the desk's own draft."""
    draft = models.ForeignKey(Draft, models.SET_NULL, null=True, blank=True)
    """What the recipe gave."""
    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    worker = models.CharField(max_length=200, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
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
        indexes = (models.Index(fields=["state", "recipe", "revision"], name="jobs_in_order"),)

    def __str__(self) -> str:
        return f"{self.kind} {self.revision_id}/{self.slot_id}: {self.state}"


class HelpRequest(models.Model):
    """Something that an editor asked of the model, and the answer."""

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
    state = models.CharField(max_length=16, choices=Job.State, default=Job.State.WAITING)
    answers = models.JSONField(default=list)
    """Texts, best first. None at all if the request cannot fit."""
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, blank=True)
    """The model that answered. A study sets it beforehand."""
    verifier = models.ForeignKey(VerifierVersion, models.PROTECT, null=True, blank=True)
    """The verifier that ranks the answers, if it does so in time."""
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.kind}: {self.state}"

    @property
    def constraints(self) -> DraftConstraints:
        prefix = self.text if self.kind == self.Kind.FINISH else ""
        return replace(self.slot.constraints, prefix=prefix, keep=tuple(self.words))


class TextRequest(models.Model):
    """A call for drafts of a text that is no article. The row lasts only as long as the call."""

    title = models.TextField(blank=True)
    body = models.TextField()
    language = models.CharField(max_length=8)
    limit = models.PositiveSmallIntegerField()
    rule = models.CharField(max_length=16)
    form = models.CharField(max_length=16)
    count = models.PositiveSmallIntegerField(default=1)
    """How many drafts are wanted, at most."""
    state = models.CharField(max_length=16, choices=Job.State, default=Job.State.WAITING)
    answers = models.JSONField(default=list)
    """Texts, best first."""
    error = models.TextField(blank=True)
    """Why the model wrote none."""
    model_name = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.limit}: {self.state}"

    @property
    def constraints(self) -> DraftConstraints:
        return DraftConstraints(self.limit, Form(self.form), Rule(self.rule))


class VerifyRequest(models.Model):
    """Texts that another worker wants assessed. The row lasts only as long as it waits."""

    verifier = models.ForeignKey(VerifierVersion, models.CASCADE)
    is_urgent = models.BooleanField()
    title = models.TextField(blank=True)
    body = models.TextField(blank=True)
    texts = models.JSONField()
    state = models.CharField(max_length=16, choices=Job.State, default=Job.State.WAITING)
    answers = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.title}: {self.state}"
