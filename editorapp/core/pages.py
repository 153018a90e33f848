"""What the views of all pages share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from editorapp.core.refusal import RefusalError
from editorapp.core.roles import Ability, View, needs


def page(ability: Ability | None = None, *, post: bool = False) -> Callable[[View], View]:
    """Make a view an uncached page for those with this ability, or else for anyone signed in.

    With `post` it takes POST as well as GET. A view that only acts must still answer a GET, without
    acting, because that is how a browser comes back to it after signing in again.
    """
    allow_methods = require_http_methods(["GET", "POST"] if post else ["GET"])
    return lambda view: allow_methods(never_cache(needs(ability)(view) if ability else view))


admin_page = page(Ability.ADMINISTER, post=True)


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


@contextmanager
def showing_refusal(request: HttpRequest) -> Iterator[None]:
    """Catch a refusal in the block, and show it as an error message on the next page."""
    try:
        yield
    except RefusalError as refusal:
        messages.error(request, str(refusal))
