"""Keys to the API."""

from django.conf import settings
from django.db import models


class ApiToken(models.Model):
    """A program's key, with which it acts as an account. Only its hash is kept."""

    name = models.CharField(max_length=50, unique=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True, blank=True)
    """To the minute."""

    def __str__(self) -> str:
        return self.name
