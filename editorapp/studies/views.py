"""The admin's download."""

from datetime import timedelta

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from editorapp.studies.export import csv_lines
from editorapp.studies.forms import RangeForm


@require_GET
def timings(request: HttpRequest) -> HttpResponse:
    _require_admin(request)
    today = timezone.localdate()
    return _page(request, RangeForm(initial={"first": today - timedelta(days=30), "last": today}))


@require_GET
@never_cache
def edits_csv(request: HttpRequest) -> HttpResponseBase:
    _require_admin(request)
    form = RangeForm(request.GET)
    if not form.is_valid():
        return _page(request, form, status=400)
    first, last = form.cleaned_data["first"], form.cleaned_data["last"]
    name = f"tanzaku-edits_{first or 'start'}_{last or timezone.localdate()}.csv"
    return StreamingHttpResponse(
        csv_lines(first, last),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def _require_admin(request: HttpRequest) -> None:
    if not request.user.is_staff:
        raise PermissionDenied


def _page(request: HttpRequest, form: RangeForm, status: int = 200) -> HttpResponse:
    context = {"form": form, "time_zone": settings.TIME_ZONE}
    return render(request, "studies/timings.html", context, status=status)
