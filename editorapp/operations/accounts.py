"""The first account, and changing one's own password."""

from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.urls import reverse_lazy
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

FIRST_ADMIN = "admin"


@transaction.atomic
def create_first_admin() -> str | None:
    """Returns the password, which is stored nowhere. Does nothing once anyone has an account."""
    if User.objects.exists():
        return None
    password = get_random_string(16, "abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789")
    User.objects.create_superuser(FIRST_ADMIN, password=password)
    return password


class PasswordChange(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "registration/password.html"
    success_url = reverse_lazy("home")
    success_message = _("Your password has been changed.")
