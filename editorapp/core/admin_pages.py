"""What the admin's pages share."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from editorapp.core.pages import page
from editorapp.core.roles import Ability, View


def admin_page(view: View) -> View:
    return page(Ability.ADMINISTER, post=True)(view)


def posted(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to: none, unless the request is a POST."""
    return request.POST if request.method == "POST" else None


def plain_labels(form: forms.BaseForm) -> forms.BaseForm:
    """Remove the colon that Django puts after each label."""
    form.label_suffix = ""
    return form


def form_page(
    request: HttpRequest, template: str, form: forms.BaseForm, **context: Any
) -> HttpResponse:
    return render(request, template, {"form": plain_labels(form), **context})
