"""Adding a model on a server, and changing it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from editorapp.core.pages import admin_page, form_page, posted
from editorapp.core.refusal import RefusalError
from editorapp.drafting import servers
from editorapp.drafting.models import ModelServer, ModelVersion
from editorapp.learning import promotion
from editorapp.learning.server_forms import NewServerForm, ServerForm
from summarizer.errors import InputError


@sensitive_post_parameters()
@admin_page
def add_server(request: HttpRequest) -> HttpResponse:
    form = NewServerForm(posted(request))
    if form.is_valid():
        try:
            servers.add(form.cleaned_data["name"], form.settings, form.access)
            messages.success(request, _("Added. To draft with it, assign it to a slot."))
            return redirect("models")
        except RefusalError as refusal:
            form.add_error("name", str(refusal))
    form.ask_for_key_again()
    return form_page(request, "learning/server.html", form)


@sensitive_post_parameters()
@admin_page
def edit_server(request: HttpRequest, pk: int) -> HttpResponse:
    server = get_object_or_404(ModelServer, versions=pk)
    version = ModelVersion.objects.without_files().get(pk=pk)
    try:
        form = ServerForm(posted(request), servers.settings_of(pk), server)
    except InputError as error:
        messages.error(request, _("That model is damaged: %(fault)s") % {"fault": error})
        return redirect("models")
    if form.is_valid():
        saved = promotion.change_server(version, form.settings, form.access)
        messages.success(request, _("Saved as %(name)s.") % {"name": saved})
        if form.is_moved and (form.access.uses_worker_key or form.access.may_receive_held):
            message = _(
                "The new address gets neither the workers’ key nor embargoed articles until you "
                "choose that again."
            )
            messages.warning(request, message)
            return redirect("edit_server", saved.pk)
        return redirect("models")
    form.ask_for_key_again()
    return form_page(request, "learning/server.html", form, version=version, server=server)
