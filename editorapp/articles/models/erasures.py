"""What recognises an erased text when it comes again."""

from django.db import models


class ErasedText(models.Model):
    """Hashes of a text that an erased article had."""

    checksum = models.CharField(max_length=64, primary_key=True)
    fingerprint = models.CharField(max_length=12)
    """Of its opening, by which training data is matched."""

    def __str__(self) -> str:
        return self.checksum
