"""The admin's page for tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from editorapp.api import tokens
from editorapp.api.models import ApiToken
from editorapp.core.pages import admin_page, form_page, posted
from editorapp.core.roles import roles_of


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    name = forms.CharField(
        label=_("What will use the token"),
        max_length=50,
        error_messages={"unique": _("This name is taken.")},
    )
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"),
        label=_("Acts as"),
        help_text=_("It can do what this account can. Give each program an account of its own."),
    )

    class Meta:
        model = ApiToken
        fields = ("name", "user")


@admin_page
def api_tokens(request: HttpRequest) -> HttpResponse:
    form = TokenForm(posted(request))
    secret = None
    if form.is_valid():
        secret = tokens.issue(**form.cleaned_data)
        form = TokenForm()
    found = ApiToken.objects.prefetch_related("user__groups").order_by("name")
    rows = [(token, roles_of(token.user)) for token in found]
    return form_page(request, "api/tokens.html", form, secret=secret, rows=rows)


@admin_page
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        ApiToken.objects.filter(pk=pk).delete()
        messages.success(request, _("The token no longer works."))
    return redirect("api_tokens")
