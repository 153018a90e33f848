"""The JSON calls for checks and for the model's help. They are private to the desk's script."""

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editorapp.desk import checking
from editorapp.desk.models import HelpUse
from editorapp.desk.views.endpoints import own_claim, own_work, parsed
from editorapp.desk.views.serializers import CheckSerializer, HelpSerializer
from editorapp.drafting import help_requests
from editorapp.drafting.languages import why_no_model
from editorapp.drafting.models import HELP_QUEUE, HelpRequest, Job, Worker
from editorapp.roles import Ability, needs

_WAIT_SECONDS = 1
"""Then the page asks again, so that a slow worker cannot tie up the server's threads."""


@api_view(["POST"])
@needs(Ability.EDIT)
def check(request: Request, pk: int) -> Response:
    data = parsed(request, own_work(request, pk), CheckSerializer)
    return Response(
        {
            row["edit"].pk: checking.check(data["revision"], row["edit"].slot, row["text"])
            for row in data["texts"]
        }
    )


@api_view(["POST"])
@needs(Ability.EDIT)
def ask_for_help(request: Request, pk: int) -> Response:
    work = own_work(request, pk)
    data = parsed(request, work, HelpSerializer)
    if not Worker.alive(HELP_QUEUE).exists():
        return Response({"status": "no-worker"})
    edit = data.pop("edit")
    asked = HelpRequest(slot=edit.slot, model_version_id=work.claim.help_model_id, **data)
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
    if not help_requests.wait_for(asked, _WAIT_SECONDS):
        return Response({"status": "waiting", "id": asked.pk})
    status = "done" if asked.state == Job.State.DONE else "failed"
    if status == "failed" and (reason := why_no_model(asked.slot.language)):
        return Response({"status": "no-model", "reason": _(reason)})
    return Response({"status": status, "texts": asked.answers})
