"""Timings for researchers and admins, and each editor's own."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from editorapp.core.pages import page
from editorapp.core.roles import Ability, signed_in
from editorapp.studies.exports.daily import csv_lines
from editorapp.studies.forms.selection import DateRangeForm
from editorapp.studies.results.daily import daily_report, own_figures
from editorapp.studies.results.outcome_plots import MEASURES, plot_sets
from editorapp.studies.results.plots import values_by_day, values_by_model
from editorapp.studies.views.pages import CSV, download


@page(Ability.RESEARCH)
def timings(request: HttpRequest) -> HttpResponse:
    today = timezone.localdate()
    last_month = {"first": today - timedelta(days=30), "last": today}
    return _timings_page(request, DateRangeForm(request.GET or last_month))


@page(Ability.RESEARCH)
def edits_csv(request: HttpRequest) -> HttpResponseBase:
    form = DateRangeForm(request.GET)
    if not form.is_valid():
        return _timings_page(request, form)
    first, last = form.cleaned_data["first"], form.cleaned_data["last"]
    name = f"tanzaku-edits_{first or 'start'}_{last or timezone.localdate()}.csv"
    return download(csv_lines(first, last), name, CSV)


@page(Ability.READ)
def figures(request: HttpRequest) -> HttpResponse:
    return render(request, "studies/figures.html", {"rows": own_figures(signed_in(request))})


@page(Ability.READ)
def own_csv(request: HttpRequest) -> HttpResponseBase:
    return download(csv_lines(None, None, signed_in(request)), "tanzaku-my-edits.csv", CSV)


def _timings_page(request: HttpRequest, form: DateRangeForm) -> HttpResponse:
    tables = daily_report(**form.cleaned_data) if form.is_valid() else None
    context: dict[str, object] = {"form": form, "time_zone": settings.TIME_ZONE, "tables": tables}
    if tables:
        slots = [slot for _all, slot, _totals in tables["slots"]]
        context |= {
            "measures": MEASURES,
            "time_plots": list(plot_sets(tables["days"] or tables["weeks"], slots, values_by_day)),
            "model_plots": list(plot_sets(tables["models"], slots, values_by_model)),
        }
    return render(request, "studies/timings.html", context, status=400 if form.errors else 200)
