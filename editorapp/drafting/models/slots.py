"""What is to be written."""

from django.db import models

from editorapp.drafting.models.versions import ModelVersion
from summarizer.checks.charset import Charset
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.counting import Rule, count
from summarizer.text.form import Form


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
    model_version = models.ForeignKey(
        ModelVersion, models.PROTECT, null=True, blank=True, related_name="slots"
    )
    """The model that an admin has assigned. Without one, its language's default drafts."""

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
