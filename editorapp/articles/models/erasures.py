"""What recognises an erased text when it comes again."""

from django.db import models

from editorapp.articles.models.articles import MAX_KEY_LENGTH


class ErasedText(models.Model):
    """Hashes of a text that an erased article had."""

    checksum = models.CharField(max_length=64, primary_key=True)
    fingerprint = models.CharField(max_length=12)
    """Of its opening, by which training data is matched."""
    key = models.CharField(max_length=MAX_KEY_LENGTH, blank=True, default="")
    """After retention, the one id under which it is refused: a routine notice may be news again."""

    def __str__(self) -> str:
        return self.checksum
