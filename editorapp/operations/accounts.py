"""The first account, signing in, and changing one's own password."""

from http import HTTPStatus
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _
from django.views.generic import FormView

from editorapp.core.roles import signed_in
from editorapp.operations import throttle

FIRST_ADMIN = "admin"


@transaction.atomic
def create_first_admin() -> str | None:
    """Returns the password, which is stored nowhere. Does nothing once anyone has an account."""
    if User.objects.exists():
        return None
    password = get_random_string(16, "abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789")
    User.objects.create_superuser(FIRST_ADMIN, password=password)
    return password


class _SignInForm(AuthenticationForm):
    request: HttpRequest

    def clean(self) -> dict[str, Any]:
        if self.errors:  # A box is empty or invalid, so there is nothing to check.
            return self.cleaned_data
        with throttle.guessing(throttle.sign_in_tally(self.request, self.cleaned_data["username"])):
            return super().clean()


class _PasswordForm(PasswordChangeForm):
    def clean_old_password(self) -> str:
        with throttle.guessing(throttle.old_password_tally(self.user)):
            return super().clean_old_password()


class _ChecksPassword(FormView):  # type: ignore[type-arg]
    def form_valid(self, form: forms.Form) -> HttpResponse:
        response = super().form_valid(form)
        throttle.remember_browser(self.request, response, signed_in(self.request))
        return response

    def form_invalid(self, form: forms.Form) -> HttpResponse:
        response = super().form_invalid(form)
        for errors in form.errors.as_data().values():
            if isinstance(refusal := errors[0], throttle.TooManyGuessesError):
                response.status_code = HTTPStatus.TOO_MANY_REQUESTS
                response["Retry-After"] = refusal.seconds
        return response


class SignIn(_ChecksPassword, LoginView):
    authentication_form = _SignInForm
    redirect_authenticated_user = True


class AdminSignIn(SignIn):
    """In place of the page of Django's admin, which has no throttle."""

    next_page = "admin:index"

    def get_success_url(self) -> str:
        if not signed_in(self.request).is_staff:  # Django's admin would send them back here.
            raise PermissionDenied
        return super().get_success_url()


class PasswordChange(_ChecksPassword, SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    form_class = _PasswordForm
    template_name = "registration/password.html"
    success_url = reverse_lazy("home")
    success_message = _("Your password has been changed.")
