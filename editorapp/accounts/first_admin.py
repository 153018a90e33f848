from django.contrib.auth.models import User
from django.utils.crypto import get_random_string

from editorapp.core.locks import exclusive

FIRST_ADMIN = "admin"


@exclusive("first admin")
def create_first_admin() -> str | None:
    """Create an admin and return its random password, unless anyone has an account already."""
    if User.objects.exists():
        return None
    password = get_random_string(16, "abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789")
    User.objects.create_superuser(FIRST_ADMIN, password=password)
    return password
