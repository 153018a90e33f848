"""A server's address, stored so that the database holds no password or key in the clear."""

from django.db import models
from django.utils.translation import gettext_noop

from editorapp.core.encryption import decrypt, encrypt
from editorapp.core.outbound.addresses import without_secrets

UNREADABLE = gettext_noop(
    "The worker cannot read the stored secret, because it has another secret key. Give “tanzaku "
    "beat” the server’s TANZAKU_SECRET_KEY. If that key has changed, set the address and any "
    "signing secret again."
)


class Endpoint(models.Model):
    shown_url = models.TextField()
    """The address without its credentials and query, for pages and logs."""
    encrypted_url = models.TextField(blank=True, default="")
    """The whole address, if there is more to it than is shown."""
    allows_private = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @property
    def url(self) -> str:
        """Return the whole address, or raise `UnreadableSecretError`."""
        return decrypt(self.encrypted_url) or self.shown_url

    @url.setter
    def url(self, url: str) -> None:
        self.shown_url = without_secrets(url)
        self.encrypted_url = "" if url == self.shown_url else encrypt(url)
