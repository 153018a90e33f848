"""The JSON calls for checks and for the model's help. They are private to the desk's script."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editorapp.articles.locks import lock_articles
from editorapp.core.roles import Ability, needs
from editorapp.desk import checking, meaning
from editorapp.desk.models import Claim, HelpUse
from editorapp.desk.views.endpoints import own_claim, validated_data
from editorapp.desk.views.serializers import CheckSerializer, HelpSerializer
from editorapp.drafting import help_requests, verifiers
from editorapp.drafting.languages import why_no_model_for
from editorapp.drafting.models import HelpRequest
from editorapp.drafting.reasons import MODEL_UNAVAILABLE
from editorapp.jobs.models import JobState, Worker
from editorapp.jobs.queues import Queue
from summarizer.backends.fallback import Fallback

_WAIT_SECONDS = 1
"""Then the page asks again, so that a slow worker cannot tie up the server's threads."""
_NO_WARNINGS: dict[str, Any] = {"warnings": [], "evidence": []}


@api_view(["POST"])
@needs(Ability.EDIT)
def check(request: Request, pk: int) -> Response:
    data = validated_data(request, own_claim(request, pk), CheckSerializer)
    reports = {
        row["edit"].pk: checking.check(data["revision"], row["edit"].slot, row["text"])
        for row in data["texts"]
    }
    return Response(reports)


@api_view(["POST"])
@needs(Ability.EDIT)
def check_meaning(request: Request, pk: int) -> Response:
    """Answer with the verifier's warnings. The page asks again while a text has no answer."""
    claim = own_claim(request, pk)
    data = validated_data(request, claim, CheckSerializer)
    revision = data["revision"]
    texts = {row["edit"]: row["text"] for row in data["texts"]}
    if not meaning.is_enabled(claim):
        return Response({"status": "off", "checks": {}})
    reports = {edit.pk: _NO_WARNINGS for edit in texts if not meaning.applies_to(claim, edit.slot)}
    texts = {edit: text for edit, text in texts.items() if edit.pk not in reports}
    if not texts:
        return Response({"status": "done", "checks": reports})
    if not verifiers.ready():
        return Response({"status": "unavailable", "checks": reports})
    with transaction.atomic():  # A late call must not displace the check of a submitted text.
        lock_articles(pk=claim.article_id)
        if not Claim.objects.filter(pk=claim.pk, state=Claim.State.EDITING).exists():
            return Response({"status": "over", "checks": reports})
        meaning.request_checks(claim, revision, texts)
    meaning.wait_for(claim, _WAIT_SECONDS)
    status = "done"
    for edit, text in texts.items():
        found = meaning.find_check(edit, revision, text)
        if found and found.state == JobState.DONE:
            reports[edit.pk] = checking.meaning_report(found, revision)
        elif found and found.state == JobState.FAILED:
            status = "unavailable"
        elif status == "done":
            status = "waiting"
    return Response({"status": status, "checks": reports})


@api_view(["POST"])
@needs(Ability.EDIT)
def ask_for_help(request: Request, pk: int) -> Response:
    claim = own_claim(request, pk)
    data = validated_data(request, claim, HelpSerializer)
    if not Worker.alive(Queue.HELP).exists():
        return Response({"status": "no-worker"})
    edit = data.pop("edit")
    help_request = HelpRequest(slot=edit.slot, model_version_id=claim.help_model_id, **data)
    help_request.verifier_id = meaning.verifier_for(claim, edit.slot)
    with transaction.atomic():
        lock_articles(pk=claim.article_id)
        own_claim(request, pk)  # The article may have been erased meanwhile.
        help_requests.ask(help_request)
        HelpUse.objects.create(edit=edit, request=help_request)
    return _wait_and_answer(help_request)


@api_view(["POST"])
@needs(Ability.EDIT)
def wait_for_help(request: Request, pk: int, request_id: int) -> Response:
    use = get_object_or_404(HelpUse, edit__claim=own_claim(request, pk), request=request_id)
    return _wait_and_answer(use.request)


def _wait_and_answer(help_request: HelpRequest) -> Response:
    help_requests.wait_for(help_request, _WAIT_SECONDS)
    if help_request.is_unfinished:
        return Response({"status": "waiting", "id": help_request.pk})
    status = "done" if help_request.state == JobState.DONE else "failed"
    if help_request.error in (*MODEL_UNAVAILABLE, Fallback.WITHHELD.english):
        return Response({"status": "no-model", "reason": _(help_request.error)})
    if status == "failed" and (reason := why_no_model_for(help_request.slot)):
        return Response({"status": "no-model", "reason": _(reason)})
    return Response({"status": status, "texts": help_request.answers})
