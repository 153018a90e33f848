"""Encrypting the secrets that Tanzaku must read back, such as another service's key.

They are locked with the installation's secret key, which no backup holds.
"""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac
from django.views.decorators.debug import sensitive_variables


class UnreadableSecretError(Exception):
    """It was stored under another secret key, so someone has to type it again."""


@sensitive_variables()
def encrypt(secret: str) -> str:
    """Return the text to store. No secret is stored as an empty text."""
    return _fernet().encrypt(secret.encode()).decode() if secret else ""


@sensitive_variables()
def decrypt(stored: str) -> str:
    try:
        return _fernet().decrypt(stored.encode()).decode() if stored else ""
    except InvalidToken:
        raise UnreadableSecretError from None


def is_readable(stored: str) -> bool:
    try:
        decrypt(stored)
    except UnreadableSecretError:
        return False
    return True


def _fernet() -> Fernet:
    digest = salted_hmac("tanzaku.stored-secrets", "fernet", algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(digest))
