"""An editor's choice of sections."""

from django.conf import settings
from django.db import models

from editorapp.articles.models import MAX_SECTION_LENGTH


class ChosenSection(models.Model):
    """A section that an editor keeps to. An editor with none gets every story."""

    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=MAX_SECTION_LENGTH)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["editor", "name"], name="chosen_once"),)
