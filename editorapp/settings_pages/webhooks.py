"""The admin's pages for webhooks and their deliveries."""

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from editorapp.core.outbound.forms import AddressField, EndpointForm
from editorapp.core.pages import admin_page, form_page, posted, showing_refusal
from editorapp.delivery.webhooks import outbox, subscriptions
from editorapp.delivery.webhooks.models import Delivery, Webhook, is_superseded
from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Queue

_PAGE_SIZE = 50
_ACTIONS = {
    "test": outbox.send_test,
    "retry": outbox.send_failed_again,
    "pause": subscriptions.pause,
    "resume": subscriptions.resume,
}


class WebhookForm(EndpointForm):
    address = AddressField(
        label=_("Address of the receiver"),
        help_text=_(
            "A password goes in it as in https://user:password@example.jp/hook. "
            "Neither that nor anything after a “?” is shown again."
        ),
    )
    allows_private = forms.BooleanField(
        label=_("Allow private addresses"),
        required=False,
        help_text=_("For a receiver on your own network."),
    )

    class Meta:
        model = Webhook
        fields = ("name", "allows_private")


@admin_page
def webhooks(request: HttpRequest) -> HttpResponse:
    form = WebhookForm(posted(request))
    if form.is_valid():
        with showing_refusal(request):
            return _secret_page(request, form.instance, subscriptions.add(form.instance))
    context = {"webhooks": Webhook.objects.all(), "failing": Webhook.failing()}
    return form_page(request, "settings_pages/webhooks.html", form, **context)


@admin_page
def deliveries(request: HttpRequest, pk: int) -> HttpResponse:
    webhook = get_object_or_404(Webhook, pk=pk)
    if request.method == "POST":
        if action := _ACTIONS.get(request.POST.get("action", "")):
            action(webhook)
        elif "delivery" in request.POST:
            with showing_refusal(request):
                outbox.send_again(_posted_delivery(request, webhook))
        return redirect(request.get_full_path())
    listed = webhook.deliveries.annotate(is_superseded=is_superseded()).order_by("-pk")
    page = Paginator(listed, _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "webhook": webhook,
        "page": page,
        "failing": Delivery.failing().filter(webhook=webhook).count(),
        "is_live": any(delivery.is_unfinished for delivery in page),
        "has_worker": Worker.alive(Queue.IMPORT).exists(),
    }
    return render(request, "settings_pages/deliveries.html", context)


@admin_page
def change(request: HttpRequest, pk: int) -> HttpResponse:
    webhook = get_object_or_404(Webhook, pk=pk)
    if "remove" in request.POST:
        subscriptions.remove(webhook)
        return redirect("webhooks")
    if "secret" in request.POST:
        return _secret_page(request, webhook, subscriptions.replace_secret(webhook))
    # Taken now, since validation writes even a refused form's values into `webhook`.
    stored = {"title": webhook.name, "shown_url": webhook.shown_url}
    form = WebhookForm(posted(request), instance=webhook)
    if form.is_valid():
        subscriptions.change(webhook)
        messages.success(request, _("Saved."))
        return redirect("webhook", pk)
    return form_page(request, "settings_pages/webhook.html", form, **stored)


def _secret_page(request: HttpRequest, webhook: Webhook, secret: str) -> HttpResponse:
    context = {"webhook": webhook, "secret": secret}
    return render(request, "settings_pages/webhook_secret.html", context)


def _posted_delivery(request: HttpRequest, webhook: Webhook) -> Delivery:
    chosen = request.POST["delivery"]
    if not (chosen.isdecimal() and len(chosen) < 19):
        raise BadRequest
    return get_object_or_404(Delivery, webhook=webhook, pk=int(chosen))
