"""The admin's page for tokens, and what needs no token: the reference, the schema and a 404."""

from collections.abc import Callable
from functools import wraps

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.csrf import csrf_exempt

from editorapp.api import tokens
from editorapp.api.errors import ApiError, explained
from editorapp.api.models import ApiToken
from editorapp.core.admin_pages import admin_page, plain_labels, posted
from editorapp.core.roles import roles_of

View = Callable[[HttpRequest], HttpResponse]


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
    form, secret = TokenForm(posted(request)), None
    if form.is_valid():
        form, secret = TokenForm(), tokens.issue(**form.cleaned_data)
    found = ApiToken.objects.prefetch_related("user__groups").order_by("name")
    rows = [(token, roles_of(token.user)) for token in found]
    context = {"form": plain_labels(form), "secret": secret, "rows": rows}
    return render(request, "api/tokens.html", context)


@admin_page
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        ApiToken.objects.filter(pk=pk).delete()
        messages.success(request, _("The token no longer works."))
    return redirect("api_tokens")


def _public(view: View) -> View:
    """It fails in the shape of the calls."""

    @wraps(view)
    def public(request: HttpRequest) -> HttpResponse:
        if request.method not in ("GET", "HEAD"):
            refusal = ApiError("method_not_allowed", "This address takes only GET.").response()
            refusal["Allow"] = "GET, HEAD"
            return refusal
        try:
            return view(request)
        except Exception as error:
            return explained(error).response()

    return login_not_required(csrf_exempt(public))


@_public
def schema(request: HttpRequest) -> HttpResponse:
    from editorapp.api.schema import document

    return JsonResponse(document(), json_dumps_params={"ensure_ascii": False, "indent": 1})


@_public
def reference(request: HttpRequest) -> HttpResponse:
    from editorapp.api.reference import described
    from editorapp.api.schema import document

    return render(request, "api/reference.html", described(document()))


@login_not_required
@csrf_exempt
def unknown(request: HttpRequest) -> HttpResponse:
    problem = "There is no such address. /api/v1/ lists them all, and most end with a slash."
    return ApiError("not_found", problem).response()
