"""The JSON calls that save and hand in an edit. They are private to the desk's script."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from rest_framework import status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from editorapp.articles.locks import lock_articles
from editorapp.core.refusal import RefusalError
from editorapp.core.roles import Ability, needs, signed_in
from editorapp.desk import claims, editing
from editorapp.desk.events import record_events
from editorapp.desk.models import Claim, Edit
from editorapp.desk.state import claim_state, desk_context, draft_statuses
from editorapp.desk.views import serializers
from summarizer.text.language import Language


@api_view(["GET"])
@needs(Ability.EDIT)
def drafts(request: Request, pk: int) -> Response:
    claim = own_claim(request, pk)
    return Response(draft_statuses(claim, claim.ordered_edits))


@api_view(["POST"])
@needs(Ability.EDIT)
def save(request: Request, pk: int) -> Response:
    with _receiving(request, pk, serializers.ReportSerializer) as (claim, report):
        pass
    return _answer(claim, report)


@api_view(["POST"])
@needs(Ability.EDIT)
def submit(request: Request, pk: int) -> Response:
    with _receiving(request, pk, serializers.SubmissionSerializer) as (claim, report):
        texts = {row["edit"].pk: row["text"] for row in report["texts"]}
        is_first = editing.submit(claim, texts, report["withdrawn"])
    if "refusal" in report:
        return _answer(claim, report)
    if is_first and claim.is_daily:
        text = next(filter(None, texts.values()), "")
        language = Language.of(text or claim.revision.label).value
        receipt = {"claim": claim, "copied": report["copied"], "text": text, "language": language}
        messages.success(request, render_to_string("desk/receipt.html", receipt))
    return _next(request, claim) if claim.state == Claim.State.DONE else _answer(claim, report)


@api_view(["POST"])
@needs(Ability.EDIT)
def rate(request: Request, pk: int) -> Response:
    with _receiving(request, pk, serializers.RatingsSerializer) as (claim, report):
        ratings: dict[Edit, dict[str, int]] = defaultdict(dict)
        for row in report["ratings"]:
            ratings[row["edit"]][row["name"]] = row["score"]
        editing.rate(claim, ratings)
    return _answer(claim, report) if "refusal" in report else _next(request, claim)


@api_view(["POST"])
@needs(Ability.EDIT)
def skip(request: Request, pk: int) -> Response:
    with _receiving(request, pk, serializers.SkipSerializer) as (claim, report):
        claims.skip(claim, report["reason"], report["note"])
    return _next(request, claim)


def own_claim(request: HttpRequest, pk: int) -> Claim:
    found = Claim.objects.select_related("revision", "article__dispatch")
    return get_object_or_404(found, pk=pk, editor=request.user.pk)


def parsed(request: Request, claim: Claim, kind: type[Serializer[None]]) -> dict[str, Any]:
    context = {"claim": claim, "edits": {edit.pk: edit for edit in claim.ordered_edits}}
    serializer = kind(data=request.data, context=context)
    serializer.is_valid(raise_exception=True)
    data: dict[str, Any] = serializer.validated_data
    return data


@contextmanager
def _receiving(
    request: Request, pk: int, kind: type[Serializer[None]]
) -> Iterator[tuple[Claim, dict[str, Any]]]:
    """Stores the events and texts that come with every call, even if the call is refused.

    The block shares the transaction, and with it the article's lock.
    A refusal ends the block, and goes into the report. Answer afterwards: rendering can be slow.
    """
    received_at = timezone.now()
    with transaction.atomic():
        lock_articles(claims=pk, claims__editor=request.user.pk)
        claim = own_claim(request, pk)
        report = parsed(request, claim, kind)
        if "revision" in report and report["revision"].pk > claim.revision_id:
            claims.follow(claim, report["revision"])
            claim = own_claim(request, pk)
            report = parsed(request, claim, kind)
        opened_at = received_at - timedelta(milliseconds=report["age"])
        record_events(claim, report["page"], opened_at, report["events"])
        report["conflicts"] = [c.edit.pk for c in report["changes"] if not editing.save_text(c)]
        try:
            yield claim, report
        except RefusalError as refusal:
            report["refusal"] = str(refusal)


def _answer(claim: Claim, report: dict[str, Any]) -> Response:
    state = claim_state(claim, report.get("revision") or claim.revision)
    told = {name: report[name] for name in ("conflicts", "refusal") if name in report}
    return Response(state | told, status.HTTP_409_CONFLICT if "refusal" in told else None)


def _next(request: Request, finished: Claim) -> Response:
    """Answer with the next article, which spares a page load. A study's page has its own way on."""
    claim = claims.claim_next(signed_in(request), stale_first=True) if finished.is_daily else None
    if claim is None:
        return Response({"next": reverse("home")})
    html = render_to_string("desk/workbench.html", desk_context(claim), request)
    return Response({"next": reverse("desk", args=[claim.pk]), "html": html})
