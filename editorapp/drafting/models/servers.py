"""What may change about a model server. Its address, prompt and numbers are a `ModelVersion`."""

from django.db import models

from editorapp.core.encryption import is_readable
from editorapp.drafting.reasons import translate_reason
from summarizer.backends.fallback import Fallback


class ModelServer(models.Model):
    """The versions that share one have the same address, so its key can go nowhere else."""

    encrypted_key = models.TextField(blank=True, default="")
    uses_worker_key = models.BooleanField(default=False)
    """The key is each worker's `OPENAI_API_KEY`."""
    may_receive_held = models.BooleanField(default=False)
    """Articles that are embargoed, withheld or cancelled may be sent to it."""
    fault = models.CharField(max_length=32, blank=True, default="")
    """The `Fallback` of an outage, until the server answers again."""
    failing_since = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Model server {self.pk}"

    @property
    def has_lost_key(self) -> bool:
        return not is_readable(self.encrypted_key)

    @property
    def reason(self) -> str:
        """Return the fault, in the reader's language."""
        return translate_reason(Fallback(self.fault).english)
