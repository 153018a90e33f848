"""The editor's pages."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from editorapp.articles.forms import PasteForm
from editorapp.articles.intake import Outcome, receive
from editorapp.articles.models import Revision
from editorapp.desk import claims
from editorapp.desk.models import Claim
from editorapp.desk.state import claim_state, draft_status
from editorapp.drafting.models import Worker


@require_GET
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "claim": claims.open_claim(_editor(request)),
        "waiting": claims.queue(_editor(request)).count(),
        "has_worker": Worker.alive().exists(),
    }
    return render(request, "desk/home.html", context)


@require_http_methods(["GET", "POST"])
def next_article(request: HttpRequest) -> HttpResponse:
    # A GET, as after signing in again, must not claim anything.
    claim = claims.claim_next(_editor(request)) if request.method == "POST" else None
    return redirect("desk", claim.pk) if claim else redirect("home")


@require_GET
@never_cache
def desk(request: HttpRequest, pk: int) -> HttpResponse:
    claim = get_object_or_404(Claim, pk=pk, editor=request.user)
    edits = list(claim.edits.select_related("slot", "draft").order_by("slot__limit", "slot_id"))
    drafts = {edit.pk: draft_status(edit) for edit in edits if not edit.draft}
    context = {
        "claim": claim,
        "edits": edits,
        "paragraphs": [line for line in claim.revision.body.splitlines() if line.strip()],
        "state": claim_state(claim) | {"drafts": drafts},
    }
    return render(request, "desk/desk.html", context)


@require_http_methods(["GET", "POST"])
def paste(request: HttpRequest) -> HttpResponse:
    form = PasteForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "desk/paste.html", {"form": form})
    article = form.article()
    is_new = receive([article])[article.key] == Outcome.NEW
    revision = Revision.objects.get(article__key=article.key, is_current=True)
    if claim := claims.switch_to(_editor(request), revision):
        return redirect("desk", claim.pk)
    if is_new:
        messages.info(request, _("The article is first in the queue. Finish your open one first."))
    else:
        messages.info(request, _("This article has been added before."))
    return redirect("home")


def _editor(request: HttpRequest) -> User:
    return cast("User", request.user)  # LoginRequiredMiddleware has turned strangers away.
