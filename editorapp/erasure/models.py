"""The retention period, and what an erasure has still to do to SQLite's file."""

from django.db import models


class Retention(models.Model):
    """How long articles are kept. There is at most one row."""

    days = models.PositiveIntegerField(null=True, blank=True)
    """None keeps them for ever."""

    @classmethod
    def current(cls) -> "Retention":
        return cls.objects.first() or cls(pk=1)


class PendingScrub(models.Model):
    """An erasure whose text may still be in SQLite's file or its write-ahead log."""

    created_at = models.DateTimeField(auto_now_add=True)
