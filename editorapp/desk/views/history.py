"""An article's page: its summaries and all that has happened to them."""

from itertools import pairwise

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from editorapp.articles.intake import lift_hold, set_urgent
from editorapp.articles.models import Article, Revision
from editorapp.core.pages import page
from editorapp.core.roles import Ability, signed_in
from editorapp.desk import publishing, queue
from editorapp.desk.differences import changed_sentences
from editorapp.desk.listing import revisions_with_status
from editorapp.desk.models import Claim, Summary
from editorapp.desk.reservations import record_views, why_hidden
from editorapp.desk.state import article_context


@page(Ability.READ)
def article(request: HttpRequest, pk: int) -> HttpResponse:
    if reason := why_hidden(pk, signed_in(request)):
        messages.error(request, reason)
        return redirect("home")
    current = get_object_or_404(Revision, article=pk, is_current=True)
    [revision] = revisions_with_status([current.pk])
    record_views(signed_in(request), [pk])
    revisions = Revision.objects.filter(article=pk).order_by("-number")
    summaries = Summary.objects.filter(article=pk).order_by("slot__limit", "slot", "-pk")
    claims = Claim.objects.daily().filter(article=pk).order_by("-pk")
    claims = claims.select_related("editor", "reviewer", "handed_to")
    context = article_context(revision) | {
        "summaries": summaries.select_related(
            "slot", "withdrawn_by", "edit__claim__editor", "edit__claim__reviewer"
        ),
        "pending": claims.filter(review=Claim.Review.PENDING).first(),
        "taken_back": claims.filter(review=Claim.Review.TAKEN_BACK).first(),
        "is_open": claims.filter(editor=signed_in(request), state=Claim.State.EDITING).exists(),
        "skips": claims.filter(state=Claim.State.SKIPPED),
        "returns": claims.exclude(review_note=""),
        "updates": [(new, changed_sentences(old, new)) for new, old in pairwise(revisions)],
        "skip_reasons": Claim.SkipReason.choices,
    }
    return render(request, "desk/history.html", context)


@page(Ability.EDIT, post=True)
def urgency(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        set_urgent(get_object_or_404(Article, pk=pk), request.POST.get("urgent") == "yes")
    return redirect("article", pk)


@page(Ability.REVIEW, post=True)
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        queue.dismiss(get_object_or_404(Revision, article=pk, is_current=True), signed_in(request))
    return redirect("article", pk)


@page(Ability.REVIEW, post=True)
def let_out(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        lift_hold(get_object_or_404(Article, pk=pk))
    return redirect("article", pk)


@page(Ability.REVIEW, post=True)
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    summary = get_object_or_404(Summary, pk=pk)
    if request.method == "POST":
        if publishing.withdraw(summary, signed_in(request), request.POST.get("reason", "").strip()):
            messages.success(request, _("The summary has been withdrawn."))
        else:
            messages.error(request, _("That text had been replaced or withdrawn already."))
    return redirect("article", summary.article_id)
