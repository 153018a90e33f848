"""The admin's page for feed tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from editorapp.core.pages import admin_page, form_page, posted
from editorapp.desk import tokens
from editorapp.desk.models import FeedToken
from editorapp.drafting.models import Slot


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    name = forms.CharField(
        label=_("Who or what will read the feeds"),
        max_length=50,
        error_messages={"unique": _("This name is taken.")},
    )

    class Meta:
        model = FeedToken
        fields = ("name",)


@admin_page
def feed_tokens(request: HttpRequest) -> HttpResponse:
    form = TokenForm(posted(request))
    token = None
    if form.is_valid():
        token = tokens.issue(form.cleaned_data["name"])
        form = TokenForm()
    context = {"slots": Slot.objects.all(), "tokens": FeedToken.objects.order_by("name")}
    return form_page(request, "settings_pages/feed_tokens.html", form, token=token, **context)


@admin_page
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        FeedToken.objects.filter(pk=pk).delete()
        messages.success(request, _("The token no longer works."))
    return redirect("feeds")
