"""Uploading files, and following an upload from preview to result."""

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from editorapp.core.admin_pages import plain_labels, posted
from editorapp.core.roles import Ability, View, needs, signed_in
from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Queue
from editorapp.sources import uploads
from editorapp.sources.forms import UploadForm, too_large
from editorapp.sources.models import Upload

_PAGE = 20


def _chiefs_page(view: View) -> View:
    return require_http_methods(["GET", "POST"])(never_cache(needs(Ability.REVIEW)(view)))


@_chiefs_page
def imports(request: HttpRequest) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        return redirect("upload", uploads.add(form.cleaned_data["files"], signed_in(request)).pk)
    recent = Upload.objects.select_related("sender").order_by("-pk")
    page = Paginator(recent, _PAGE).get_page(request.GET.get("page"))
    context = {
        "form": plain_labels(form),
        "megabytes": uploads.MAX_MEGABYTES,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        "too_large": too_large(),
        "page": page,
        "is_live": any(one.is_under_way for one in page),
        "has_beat": Worker.alive(Queue.IMPORT).exists(),
    }
    return render(request, "sources/imports.html", context)


@_chiefs_page
def upload(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Upload, pk=pk)
    if request.method == "POST":
        if "confirm" in request.POST:
            uploads.confirm(found)
        elif "discard" in request.POST:
            uploads.discard(found)
        return redirect("upload", pk)
    context = {"upload": found, "has_beat": Worker.alive(Queue.IMPORT).exists()}
    return render(request, "sources/upload.html", context)
