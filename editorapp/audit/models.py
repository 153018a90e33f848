"""The admins' log. It names articles by id, and never holds their text."""

import re

from django.db import models
from django.utils.translation import pgettext_lazy

from editorapp.core.roles import Role


class Action(models.TextChoices):
    ERASED = "erased", pgettext_lazy("log", "Erased an article")
    WITHDREW = "withdrew", pgettext_lazy("log", "Withdrew a summary")
    PROMOTED = "promoted", pgettext_lazy("log", "Promoted a model")
    SWITCHED = "switched", pgettext_lazy("log", "Put a model in use")
    ROLES = "roles", pgettext_lazy("log", "Changed roles")
    RETENTION = "retention", pgettext_lazy("log", "Changed the retention period")


class Agent(models.TextChoices):
    """What acts without an account."""

    COMMAND = "command", pgettext_lazy("log", "Command line")
    RETENTION = "retention", pgettext_lazy("log", "Retention period")
    SCHEDULE = "schedule", pgettext_lazy("log", "Automatic promotion")


class AuditEntry(models.Model):
    created_at = models.DateTimeField(auto_now_add=True)
    username = models.CharField(max_length=150, blank=True)
    """A name and no foreign key, so that the entry outlasts the account."""
    agent = models.CharField(max_length=16, choices=Agent, blank=True)
    action = models.CharField(max_length=16, choices=Action)
    subject = models.TextField(blank=True)
    """An article's id, a model's name or a person's."""
    detail = models.TextField(blank=True)
    """A slot's or a study's name, or the values before and after."""

    def __str__(self) -> str:
        return f"{self.username or self.agent} {self.action} {self.subject}"

    @property
    def shown_detail(self) -> str:
        """Return the detail, with any roles in the reader's language."""
        if self.action != Action.ROLES:
            return self.detail
        return re.sub("[a-z]+", lambda name: str(Role(name[0]).label), self.detail)
