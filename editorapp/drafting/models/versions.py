"""The stored models and verifiers."""

import re

from django.db import models
from django.utils.translation import gettext, gettext_noop

from editorapp.articles.models import Immutable
from editorapp.drafting.models.servers import ModelServer
from summarizer.models.folder import PRETRAINED, SERVED

_LABELS = {
    r"starter-[0-9a-f]{8}": gettext_noop("Starter v%(number)s"),
    r"starter-en-[0-9a-f]{8}": gettext_noop("Starter EN v%(number)s"),
    r"\d{4}-\d\d-\d\d-[0-9a-f]{8}": gettext_noop("Retrained v%(number)s"),
    r"verifier-[0-9a-f]{8}": gettext_noop("Verifier v%(number)s"),
}


def model_label(pk: int, name: str) -> str:
    """Return what pages call a model: its name, unless Tanzaku made that from a checksum."""
    for pattern, label in _LABELS.items():
        if re.fullmatch(pattern, name):
            return gettext(label) % {"number": pk}
    return name


class ModelVersionQuerySet(models.QuerySet["ModelVersion"]):
    def usable(self) -> "ModelVersionQuerySet":
        return self.filter(pruned_at=None, fault="")

    def in_use(self) -> "ModelVersionQuerySet":
        """Narrow to the languages' defaults, and the models that are assigned to a slot."""
        assigned = ModelVersion.objects.filter(slots__isnull=False).values("pk")
        return self.filter(models.Q(is_current=True) | models.Q(pk__in=assigned))

    def slow(self) -> "ModelVersionQuerySet":
        """Narrow to those that may take seconds over a draft, where ours take milliseconds."""
        return self.filter(kind__in=(PRETRAINED, SERVED))

    def rejected(self) -> "ModelVersionQuerySet":
        return self.filter(is_rejected=True)

    def without_files(self) -> "ModelVersionQuerySet":
        return self.defer("manifest", "weights")


class ModelVersion(Immutable):
    """A model's two files. They live here so that a worker needs no folder in common."""

    name = models.CharField(max_length=100, unique=True)
    checksum = models.CharField(max_length=64, unique=True)
    language = models.CharField(max_length=8)
    kind = models.CharField(max_length=16, blank=True, default="", db_index=True)
    """`PRETRAINED`, `SERVED`, or empty for one of our own networks."""
    base = models.JSONField(default=dict, blank=True)
    """The `name` and `revision` of a Hugging Face model's base."""
    server = models.ForeignKey(
        ModelServer, models.PROTECT, null=True, blank=True, related_name="versions"
    )
    """The key and permissions of a model on a server."""
    manifest = models.BinaryField()
    """`model.json`: vocabulary, settings, training data and scores."""
    weights = models.BinaryField()
    parent = models.ForeignKey("self", models.PROTECT, null=True, blank=True)
    is_starter = models.BooleanField(default=False)
    is_current = models.BooleanField(default=False)
    """It is its language's default: it drafts for the slots that have no model assigned."""
    created_at = models.DateTimeField(auto_now_add=True)
    served_at = models.DateTimeField(null=True, blank=True)
    """When it last became current."""
    assigned_at = models.DateTimeField(null=True, blank=True)
    """When it was last given a slot. A version that has neither time cannot be gone back to."""
    is_rejected = models.BooleanField(default=False)
    """An admin has gone back to an earlier version, so this one's drafts are not offered."""
    pruned_at = models.DateTimeField(null=True, blank=True)
    """Its files are gone. The row stays for the lineage, and for the drafts that it wrote."""
    fault = models.TextField(blank=True, default="")
    """Why it could not be loaded."""

    objects = ModelVersionQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["language"], condition=models.Q(is_current=True), name="one_current_model"
            ),
        )
        # Without it, SQLite would read through every row's weights to reach the flag.
        indexes = (
            models.Index(
                fields=["id"], condition=models.Q(is_rejected=True), name="rejected_models"
            ),
        )

    def __str__(self) -> str:
        return model_label(self.pk, self.name)


class VerifierVersion(Immutable):
    """A verifier's adapter. Its base is too large to keep here, and each worker gets its own."""

    name = models.CharField(max_length=100, unique=True)
    manifest = models.BinaryField()
    weights = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return model_label(self.pk, self.name)
