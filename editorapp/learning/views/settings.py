"""The pages for the schedule and the archives."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from editorapp.core.pages import admin_page, form_page, posted
from editorapp.core.refusal import RefusalError
from editorapp.learning.archives import add_archive, looks_misaligned
from editorapp.learning.forms import ArchiveForm, ScheduleForm
from editorapp.learning.models import Archive, Schedule
from editorapp.learning.schedule import save_schedule
from summarizer.errors import InputError


@admin_page
def schedule(request: HttpRequest) -> HttpResponse:
    form = ScheduleForm(posted(request), instance=Schedule.current())
    if not form.is_valid():
        return form_page(request, "learning/schedule.html", form, time_zone=settings.TIME_ZONE)
    save_schedule(form.instance)
    messages.success(request, _("Saved."))
    return redirect("models")


@admin_page
def archives(request: HttpRequest) -> HttpResponse:
    form = ArchiveForm(posted(request), request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            _report_added(request, add_archive(file.read(), file.name))
            return redirect("archives")
        except (InputError, RefusalError) as error:
            form.add_error("file", str(error))
    added = Archive.objects.order_by("-pk")
    return form_page(request, "learning/archives.html", form, archives=added)


@admin_page
def remove_archive(request: HttpRequest, pk: int) -> HttpResponse:
    archive = get_object_or_404(Archive, pk=pk)
    if request.method == "POST":
        archive.delete()
        messages.success(request, _("Removed. Models keep what they have already learnt from it."))
    return redirect("archives")


def _report_added(request: HttpRequest, archive: Archive) -> None:
    added = _("Summaries added: %(number)s. The next retraining will use them.")
    messages.success(request, added % {"number": archive.summaries})
    if looks_misaligned(archive):
        warning = _("Many of them share few words with their articles. Are they in the right rows?")
        messages.warning(request, warning)
