from django.db import models


class LoginAttempt(models.Model):
    """A password that was wrong, or is being checked now. The throttle counts these by key."""

    key = models.CharField(max_length=64, db_index=True, db_column="tally")
    """A keyed hash, since people sometimes type their password as the username."""
    made_at = models.DateTimeField(db_index=True)

    class Meta:
        db_table = "operations_guess"
