"""The admin's choices."""

from django.db import models


class Preferences(models.Model):
    """How the desk works. There is at most one row."""

    needs_review = models.BooleanField(default=False)
    ratings_every = models.PositiveSmallIntegerField(default=1)
    """An editor rates one article in this many; 0 is never."""
    equivalents = models.TextField(blank=True)
    spellings = models.TextField(blank=True)

    @classmethod
    def current(cls) -> "Preferences":
        return cls.objects.first() or cls(pk=1)
