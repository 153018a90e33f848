"""Drafts, and the recipes by which a study's are made."""

import math
from dataclasses import replace

from django.db import models
from django.utils.translation import gettext

from editorapp.articles.models import Immutable, Revision
from editorapp.drafting.models.slots import Slot
from editorapp.drafting.models.versions import ModelVersion, VerifierVersion
from editorapp.drafting.reasons import translate_reason
from summarizer.backends.fallback import Fallback
from summarizer.decoding.constraints import DraftConstraints


class DraftQuerySet(models.QuerySet["Draft"]):
    def offered(self) -> "DraftQuerySet":
        """Narrow to what the desk may give an editor: current, and not by a rejected model."""
        rejected = ModelVersion.objects.rejected()
        return self.filter(is_current=True).exclude(model_version__in=rejected)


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

    objects = DraftQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["revision", "slot"],
                condition=models.Q(is_current=True),
                name="one_current_draft",
            ),
        )

    @property
    def note(self) -> str:
        """Return why a model server did not write it all, if so, in the reader's language."""
        if not (fallback := self.settings.get("fallback")):
            return ""
        reason = translate_reason(Fallback(fallback).english)
        if fallback == Fallback.SHORTENED:
            return reason
        return gettext("%(reason)s The local model wrote this draft.") % {"reason": reason}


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

    def constraints(self, slot: Slot) -> DraftConstraints:
        if self.decoding != self.Decoding.OVERLENGTH:
            return replace(slot.constraints, free=self.decoding == self.Decoding.FREE)
        min_length = slot.limit + math.ceil(slot.limit * self.least_over / 100)
        max_length = slot.limit + slot.limit * self.most_over // 100
        return replace(slot.constraints, least=min_length, limit=max(min_length, max_length))
