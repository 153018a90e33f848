"""The admin's pages for polled feeds."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from editorapp.core.admin_pages import admin_page, plain_labels, posted
from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Queue
from editorapp.sources import subscriptions
from editorapp.sources.forms import SourceForm
from editorapp.sources.models import Source

_ACTIONS = {
    "poll": subscriptions.poll_now,
    "pause": subscriptions.pause,
    "resume": subscriptions.resume,
    "remove": subscriptions.remove,
}


@admin_page
def sources(request: HttpRequest) -> HttpResponse:
    form = SourceForm(posted(request))
    if form.is_valid():
        subscriptions.save(form.instance)
        return redirect("sources")
    found = list(Source.objects.all())
    context = {
        "form": plain_labels(form),
        "sources": found,
        "is_live": any(one.is_unfinished for one in found),
        "has_beat": Worker.alive(Queue.IMPORT).exists(),
    }
    return render(request, "sources/sources.html", context)


@admin_page
def source(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Source, pk=pk)
    if action := _ACTIONS.get(request.POST.get("action", "")):
        action(found)
        return redirect("sources")
    context = {"title": found.name, "shown_url": found.shown_url, "source": found}
    form = SourceForm(posted(request), instance=found)
    if form.is_valid():
        subscriptions.save(found)
        messages.success(request, _("Saved."))
        return redirect("sources")
    return render(request, "sources/source.html", context | {"form": plain_labels(form)})
