"""The admin's pages for accounts."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from editorapp.audit.log import recording_roles
from editorapp.core.pages import admin_page, form_page, posted
from editorapp.core.roles import Role, roles_of, set_roles, signed_in


def _roles_field() -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=_("Roles"),
        choices=Role.choices,
        initial=[Role.EDITOR],
        widget=forms.CheckboxSelectMultiple,
        help_text=_(
            "A desk chief also reviews and withdraws. A researcher sees timings, imports articles "
            "and runs studies. A rater can only rate a study’s texts."
        ),
    )


class NewPersonForm(UserCreationForm):  # type: ignore[type-arg]
    roles = _roles_field()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs["autofocus"] = False
        for name in ("username", "password1", "password2"):
            self.fields[name].help_text = ""


class PersonForm(forms.Form):
    roles = _roles_field()
    is_active = forms.BooleanField(label=_("May sign in"), required=False)


@admin_page
def people(request: HttpRequest) -> HttpResponse:
    form = NewPersonForm(posted(request))
    if form.is_valid():
        with recording_roles(signed_in(request), form.instance):
            user = form.save()
            set_roles(user, form.cleaned_data["roles"])
        messages.success(request, _("%(name)s can now sign in.") % {"name": user.username})
        return redirect("people")
    users = User.objects.prefetch_related("groups").order_by("-is_active", "username")
    roles = {user: roles_of(user) for user in users}
    return form_page(request, "accounts/people.html", form, roles_by_person=roles)


@admin_page
def person(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    initial = {"roles": roles_of(user), "is_active": user.is_active}
    form = PersonForm(posted(request), initial=initial)
    if form.is_valid():
        roles = form.cleaned_data["roles"]
        user.is_active = form.cleaned_data["is_active"]
        if user == request.user and not (user.is_active and Role.ADMIN in roles):
            form.add_error(None, _("You would lock yourself out. Ask another admin to do this."))
        else:
            with recording_roles(signed_in(request), user):
                set_roles(user, roles)
            messages.success(request, _("Saved."))
            return redirect("people")
    return form_page(request, "settings_form.html", form, title=user.username)


@admin_page
def reset_password(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    form = SetPasswordForm(user, posted(request))
    if form.is_valid():
        form.save()
        if user == request.user:
            update_session_auth_hash(request, user)
        messages.success(request, _("%(name)s has a new password.") % {"name": user.username})
        return redirect("people")
    title = _("New password for %(name)s") % {"name": user.username}
    return form_page(request, "settings_form.html", form, title=title)
