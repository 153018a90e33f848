"""Timings for researchers and admins, and each editor's own."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from editorapp.roles import Ability, needs, signed_in
from editorapp.studies.export import csv_lines
from editorapp.studies.figures import own_figures
from editorapp.studies.forms import RangeForm


@require_GET
@needs(Ability.RESEARCH)
def timings(request: HttpRequest) -> HttpResponse:
    today = timezone.localdate()
    return _page(request, RangeForm(initial={"first": today - timedelta(days=30), "last": today}))


@require_GET
@never_cache
@needs(Ability.RESEARCH)
def edits_csv(request: HttpRequest) -> HttpResponseBase:
    form = RangeForm(request.GET)
    if not form.is_valid():
        return _page(request, form, status=400)
    first, last = form.cleaned_data["first"], form.cleaned_data["last"]
    name = f"tanzaku-edits_{first or 'start'}_{last or timezone.localdate()}.csv"
    return _download(csv_lines(first, last), name)


@require_GET
@never_cache
def figures(request: HttpRequest) -> HttpResponse:
    return render(request, "studies/figures.html", {"rows": own_figures(signed_in(request))})


@require_GET
@never_cache
def own_csv(request: HttpRequest) -> HttpResponseBase:
    return _download(csv_lines(None, None, signed_in(request)), "tanzaku-my-edits.csv")


def _download(lines: Iterator[str], name: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        lines,
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def _page(request: HttpRequest, form: RangeForm, status: int = 200) -> HttpResponse:
    context = {"form": form, "time_zone": settings.TIME_ZONE}
    return render(request, "studies/timings.html", context, status=status)
