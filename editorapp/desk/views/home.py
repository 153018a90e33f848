"""The queue page."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from editorapp.core.pages import page
from editorapp.core.paging import page_of_ids
from editorapp.core.roles import Ability, abilities_of, signed_in
from editorapp.desk import claims, queue, sections
from editorapp.desk.blinding import hidden_from
from editorapp.desk.listing import (
    ListFilter,
    revisions_with_status,
    search_revision_ids,
    with_summaries,
)
from editorapp.desk.models import Claim
from editorapp.drafting import languages
from editorapp.jobs.models import Worker

_PAGE_SIZE = 50


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    show = forms.ChoiceField(choices=ListFilter.choices, required=False)
    day = forms.DateField(required=False, input_formats=["%Y-%m-%d"])


@page()
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if Ability.READ not in abilities_of(user):
        return redirect("studies")
    form = SearchForm(request.GET)
    form.full_clean()
    words, day = form.cleaned_data.get("q", ""), form.cleaned_data.get("day")
    # Someone who searches wants the article, wherever it stands.
    default = ListFilter.ALL if words or day else ListFilter.WAITING
    show = ListFilter(form.cleaned_data.get("show") or default)
    hidden = hidden_from(user)
    found = search_revision_ids(show, words, day).exclude(article__in=hidden)
    chosen = sections.chosen_by(user)
    if chosen and show == ListFilter.WAITING and not (words or day):
        found = found.filter(sections.entries_in(chosen))
    results = page_of_ids(found, _PAGE_SIZE, request.GET.get("page", ""))
    context = {
        "form": form,
        "show": show,
        "filters": ListFilter.choices,
        "page": results,
        "rows": with_summaries(revisions_with_status(list(results))),
        "sections": chosen,
        "skip_reasons": Claim.SkipReason.choices,
        "claims": claims.open_claims(user).select_related("revision"),
        "waiting": queue.entries_for(user).count(),
        "hidden": len(hidden),
        "has_worker": Worker.can_draft(),
        "languages": languages.in_use(),
        "will_continue": lambda: claims.will_continue(signed_in(request)),
    }
    return render(request, "desk/home.html", context)
