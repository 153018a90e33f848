"""What the throttle on passwords remembers."""

from django.db import models


class Guess(models.Model):
    """A password that was wrong, or is being checked now."""

    tally = models.CharField(max_length=64, db_index=True)
    """What it counts against. A keyed hash, since people type passwords into the name's box."""
    made_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Guess {self.pk}"
