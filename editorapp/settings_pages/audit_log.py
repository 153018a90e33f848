"""The admins' log, as a page."""

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from editorapp.audit.models import Action, AuditEntry
from editorapp.core.pages import page
from editorapp.core.roles import Ability

_PAGE_SIZE = 100


@page(Ability.ADMINISTER)
def audit_log(request: HttpRequest) -> HttpResponse:
    entries = AuditEntry.objects.order_by("-pk")
    if (action := request.GET.get("action")) in Action.values:
        entries = entries.filter(action=action)
    if words := request.GET.get("q", "").replace("\0", "").strip():
        entries = entries.filter(Q(subject__icontains=words) | Q(username__icontains=words))
    found = Paginator(entries, _PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "settings_pages/log.html", {"page": found, "actions": Action.choices})
