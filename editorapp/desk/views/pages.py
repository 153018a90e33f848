"""The ways onto the desk, and the desk itself."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from editorapp.articles.models import Article
from editorapp.core.pages import page, showing_refusal
from editorapp.core.roles import Ability, abilities_of, signed_in
from editorapp.desk import claims
from editorapp.desk.reservations import why_hidden
from editorapp.desk.state import desk_context
from editorapp.desk.views.endpoints import GoneError, own_claim
from editorapp.drafting.models import Slot


@page(Ability.EDIT, post=True)
def next_article(request: HttpRequest) -> HttpResponse:
    claim = claims.claim_next(signed_in(request)) if request.method == "POST" else None
    return redirect("desk", claim.pk) if claim else redirect("home")


@page(Ability.EDIT, post=True)
def open_article(request: HttpRequest, pk: int, slot_id: int | None = None) -> HttpResponse:
    article = get_object_or_404(Article, pk=pk)
    if request.method != "POST":
        return redirect("article", pk)
    published = Slot.objects.filter(summary__article=article, summary__is_current=True)
    slot = None if slot_id is None else get_object_or_404(published, pk=slot_id)
    return _open(request, article, slot)


@page(Ability.EDIT)
def desk(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        claim = own_claim(request, pk)
    except GoneError:
        messages.error(request, _("That article has been erased."))
        return redirect("home")
    if not claim.is_daily:
        raise Http404
    return render(request, "desk/desk.html", desk_context(claim))


def _open(request: HttpRequest, article: Article, correcting: Slot | None = None) -> HttpResponse:
    editor = signed_in(request)
    take_over = "take_over" in request.POST and Ability.REVIEW in abilities_of(editor)
    with showing_refusal(request):
        claim = claims.switch_to(editor, article, correcting, take_over=take_over)
        focus = f"text-{correcting.pk}" if correcting and len(claim.ordered_edits) > 1 else None
        return redirect(reverse("desk", args=[claim.pk], fragment=focus))
    return redirect("home") if why_hidden(article.pk, editor) else redirect("article", article.pk)
