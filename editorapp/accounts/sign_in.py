"""Signing in and changing one's own password: Django's pages, behind the throttle."""

from http import HTTPStatus
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.generic import FormView

from editorapp.accounts import throttle
from editorapp.core.roles import signed_in


class _SignInForm(AuthenticationForm):
    request: HttpRequest

    def clean(self) -> dict[str, Any]:
        if self.errors:  # A field is empty or invalid, so there is no password to check.
            return self.cleaned_data
        with throttle.attempt(throttle.sign_in_key(self.request, self.cleaned_data["username"])):
            return super().clean()


class _PasswordForm(PasswordChangeForm):
    def clean_old_password(self) -> str:
        with throttle.attempt(throttle.password_change_key(self.user)):
            return super().clean_old_password()


class _ThrottledView(FormView):  # type: ignore[type-arg]
    def form_valid(self, form: forms.Form) -> HttpResponse:
        response = super().form_valid(form)
        throttle.remember_browser(self.request, response, signed_in(self.request))
        return response

    def form_invalid(self, form: forms.Form) -> HttpResponse:
        response = super().form_invalid(form)
        for errors in form.errors.as_data().values():
            if isinstance(error := errors[0], throttle.TooManyAttemptsError):
                response.status_code = HTTPStatus.TOO_MANY_REQUESTS
                response["Retry-After"] = error.wait_seconds
        return response


class SignIn(_ThrottledView, LoginView):
    authentication_form = _SignInForm
    template_name = "accounts/login.html"
    redirect_authenticated_user = True

    @transaction.atomic  # Two sign-ins to one account both update `last_login`.
    def form_valid(self, form: forms.Form) -> HttpResponse:
        return super().form_valid(form)


class AdminSignIn(SignIn):
    next_page = "admin:index"

    def get_success_url(self) -> str:
        if not signed_in(self.request).is_staff:  # Django's admin would send them back here.
            raise PermissionDenied
        return super().get_success_url()


class PasswordChange(_ThrottledView, SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    form_class = _PasswordForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")
    success_message = _("Your password has been changed.")
