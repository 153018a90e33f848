"""What is to be written."""

from dataclasses import replace

from django.db import models

from editorapp.drafting.house_style import house_style
from editorapp.drafting.models.versions import ModelVersion
from summarizer.checks.charset import Charset
from summarizer.decoding.constraints import DraftConstraints, without_point
from summarizer.text.counting import Rule, count
from summarizer.text.form import Form
from summarizer.text.house_style import Width


class LimitField(models.FloatField):  # type: ignore[type-arg]
    """Holds 13.5 as well as 17, which is read as an `int` so that no export says 17.0."""

    def from_db_value(self, value: float | None, *context: object) -> float | None:
        return None if value is None else without_point(value)


class Slot(models.Model):
    """A place to fill."""

    name = models.CharField(max_length=50, unique=True)
    language = models.CharField(max_length=8, default="ja")
    limit = LimitField()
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
    width = models.CharField(
        max_length=8, choices=[(w.value, w.value) for w in Width if w], blank=True, default=""
    )
    """The width that digits and letters are written in. If empty, they are as in the article."""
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
        """Return the constraints without house style, as for studies and training."""
        return DraftConstraints(self.limit, Form(self.form), Rule(self.rule))

    @property
    def styled_constraints(self) -> DraftConstraints:
        """Return the constraints in today's house style, as for daily work."""
        return replace(self.constraints, style=house_style(self.language, self.width))

    def count(self, text: str) -> float:
        return count(text, Rule(self.rule))

    def excess(self, text: str) -> float:
        return without_point(max(0, self.count(text) - self.limit))
