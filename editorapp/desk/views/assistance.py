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
from editorapp.desk.views.endpoints import own_claim, parsed
from editorapp.desk.views.serializers import CheckSerializer, HelpSerializer
from editorapp.drafting import help_requests, verifiers
from editorapp.drafting.languages import why_no_model
from editorapp.drafting.models import HelpRequest
from editorapp.jobs.models import JobState, Worker
from editorapp.jobs.queues import Queue

_WAIT_SECONDS = 1
"""Then the page asks again, so that a slow worker cannot tie up the server's threads."""
_NOTHING: dict[str, Any] = {"warnings": [], "evidence": []}


@api_view(["POST"])
@needs(Ability.EDIT)
def check(request: Request, pk: int) -> Response:
    data = parsed(request, own_claim(request, pk), CheckSerializer)
    return Response(
        {
            row["edit"].pk: checking.check(data["revision"], row["edit"].slot, row["text"])
            for row in data["texts"]
        }
    )


@api_view(["POST"])
@needs(Ability.EDIT)
def check_meaning(request: Request, pk: int) -> Response:
    """The page repeats the call for as long as a text has no answer."""
    claim = own_claim(request, pk)
    data = parsed(request, claim, CheckSerializer)
    revision, texts = data["revision"], {row["edit"]: row["text"] for row in data["texts"]}
    if not meaning.is_due(claim):
        return Response({"status": "off", "checks": {}})
    exempt = {edit.pk: _NOTHING for edit in texts if not meaning.is_checked(claim, edit.slot)}
    texts = {edit: text for edit, text in texts.items() if edit.pk not in exempt}
    if not texts:
        return Response({"status": "done", "checks": exempt})
    if not verifiers.ready():
        return Response({"status": "unavailable", "checks": exempt})
    with transaction.atomic():  # A late call must not displace the check of a submitted text.
        lock_articles(pk=claim.article_id)
        if not Claim.objects.filter(pk=claim.pk, state=Claim.State.EDITING).exists():
            return Response({"status": "over", "checks": exempt})
        meaning.ask(claim, revision, texts)
    meaning.wait_for(claim, _WAIT_SECONDS)
    checks = [meaning.check_of(edit, revision, text) for edit, text in texts.items()]
    states = {check.state if check else JobState.WAITING for check in checks}
    status = "unavailable" if JobState.FAILED in states else "waiting"
    return Response(
        {
            "status": "done" if states == {JobState.DONE} else status,
            "checks": exempt
            | {
                check.pk: checking.meaning_report(check, revision)
                for check in checks
                if check and check.state == JobState.DONE
            },
        }
    )


@api_view(["POST"])
@needs(Ability.EDIT)
def ask_for_help(request: Request, pk: int) -> Response:
    claim = own_claim(request, pk)
    data = parsed(request, claim, HelpSerializer)
    if not Worker.alive(Queue.HELP).exists():
        return Response({"status": "no-worker"})
    edit = data.pop("edit")
    asked = HelpRequest(slot=edit.slot, model_version_id=claim.help_model_id, **data)
    asked.verifier_id = meaning.verifier_for(claim, edit.slot)
    with transaction.atomic():
        help_requests.ask(asked)
        HelpUse.objects.create(edit=edit, request=asked)
    return _outcome(asked)


@api_view(["POST"])
@needs(Ability.EDIT)
def wait_for_help(request: Request, pk: int, request_id: int) -> Response:
    use = get_object_or_404(HelpUse, edit__claim=own_claim(request, pk), request=request_id)
    return _outcome(use.request)


def _outcome(asked: HelpRequest) -> Response:
    help_requests.wait_for(asked, _WAIT_SECONDS)
    if asked.is_unfinished:
        return Response({"status": "waiting", "id": asked.pk})
    status = "done" if asked.state == JobState.DONE else "failed"
    if status == "failed" and (reason := why_no_model(asked.slot.language)):
        return Response({"status": "no-model", "reason": _(reason)})
    return Response({"status": status, "texts": asked.answers})
