"""The JSON calls behind the desk page. They are private to its script."""

from collections import defaultdict
from datetime import timedelta
from typing import Any, cast

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from rest_framework import status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editorapp.desk import claims, editing
from editorapp.desk.events import record_events
from editorapp.desk.models import Claim, Edit
from editorapp.desk.serializers import RatingsSerializer, ReportSerializer, SubmissionSerializer
from editorapp.desk.state import claim_state, draft_status


@api_view(["GET"])
def drafts(request: Request, pk: int) -> Response:
    claim = _claim(request, pk)
    return Response({edit.pk: draft_status(edit) for edit in claim.edits.all()})


@api_view(["POST"])
def save(request: Request, pk: int) -> Response:
    claim = _claim(request, pk)
    return _answer(claim, _receive(request, claim, ReportSerializer))


@api_view(["POST"])
def submit(request: Request, pk: int) -> Response:
    claim = _claim(request, pk)
    report = _receive(request, claim, SubmissionSerializer)
    try:
        editing.submit(claim, {row["edit"].pk: row["text"] for row in report["texts"]})
    except editing.RefusalError as refusal:
        return _answer(claim, report, refusal=str(refusal))
    return _answer(claim, report)


@api_view(["POST"])
def rate(request: Request, pk: int) -> Response:
    claim = _claim(request, pk)
    report = _receive(request, claim, RatingsSerializer)
    ratings: dict[Edit, dict[str, int]] = defaultdict(dict)
    for row in report["ratings"]:
        ratings[row["edit"]][row["name"]] = row["score"]
    try:
        editing.rate(claim, ratings)
    except editing.RefusalError as refusal:
        return _answer(claim, report, refusal=str(refusal))
    return _answer(claim, report, next=_next_address(request))


@api_view(["POST"])
def skip(request: Request, pk: int) -> Response:
    claim = _claim(request, pk)
    report = _receive(request, claim, ReportSerializer)
    claims.skip(claim)
    return _answer(claim, report, next=_next_address(request))


def _claim(request: Request, pk: int) -> Claim:
    return get_object_or_404(Claim, pk=pk, editor=request.user)


def _receive(request: Request, claim: Claim, kind: type[ReportSerializer]) -> dict[str, Any]:
    """Stores the events and texts that come with every call, whatever becomes of the call."""
    received_at = timezone.now()
    serializer = kind(data=request.data, context={"edits": claim.edits.in_bulk()})
    serializer.is_valid(raise_exception=True)
    report: dict[str, Any] = serializer.validated_data
    opened_at = received_at - timedelta(milliseconds=report["age"])
    record_events(claim, report["page"], opened_at, report["events"])
    conflicts = [change.edit.pk for change in report["changes"] if not editing.save_text(change)]
    return report | {"conflicts": conflicts}


def _answer(claim: Claim, report: dict[str, Any], **extra: str) -> Response:
    claim.refresh_from_db()
    code = status.HTTP_409_CONFLICT if "refusal" in extra else status.HTTP_200_OK
    return Response({**claim_state(claim), "conflicts": report["conflicts"], **extra}, code)


def _next_address(request: Request) -> str:
    claim = claims.claim_next(cast("User", request.user))
    return reverse("desk", args=[claim.pk]) if claim else reverse("home")
