"""The JSON calls that save and hand in an edit. They are private to the desk's script."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework import status
from rest_framework.decorators import api_view
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from editorapp.articles.locks import lock_articles
from editorapp.articles.models import Article
from editorapp.core.refusal import RefusalError
from editorapp.core.roles import Ability, needs, people_who_can, signed_in
from editorapp.desk import claims, editing
from editorapp.desk.events import record_events
from editorapp.desk.models import Claim, Edit
from editorapp.desk.shown_warnings import record_shown
from editorapp.desk.state import claim_state, desk_context, draft_statuses
from editorapp.desk.views import serializers
from summarizer.text.language import Language

Data = dict[str, Any]


class GoneError(APIException):
    """The claim's article has been erased. Its page then drops what it has not saved."""

    status_code = status.HTTP_410_GONE
    default_detail = "The article has been erased."


@api_view(["GET"])
@needs(Ability.EDIT)
def drafts(request: Request, pk: int) -> Response:
    claim = own_claim(request, pk)
    return Response(draft_statuses(claim, claim.ordered_edits))


@api_view(["POST"])
@needs(Ability.EDIT)
def save(request: Request, pk: int) -> Response:
    with _storing_report(request, pk, serializers.ReportSerializer) as (claim, report):
        pass  # `renew_parked` locks other articles, so this one's lock must be given up first.
    claims.renew_parked(claim)
    return _answer_state(claim, report)


@api_view(["POST"])
@needs(Ability.EDIT)
def submit(request: Request, pk: int) -> Response:
    with _storing_report(request, pk, serializers.SubmissionSerializer) as (claim, report):
        texts = {row["edit"].pk: row["text"] for row in report["texts"]}
        is_first = editing.submit(claim, texts, report["withdrawn"], report.get("revision"))
    if "refusal" in report:
        return _answer_state(claim, report)
    if is_first and claim.is_daily:
        text = next((edit.text for edit in claim.ordered_edits if edit.text), "")
        language = Language.of(text or claim.revision.label).value
        receipt = {"claim": claim, "copied": report["copied"], "text": text, "language": language}
        messages.success(request, render_to_string("desk/receipt.html", receipt))
    if claim.state == Claim.State.DONE:
        return _answer_next(request, claim)
    return _answer_state(claim, report)


@api_view(["POST"])
@needs(Ability.EDIT)
def rate(request: Request, pk: int) -> Response:
    with _storing_report(request, pk, serializers.RatingsSerializer) as (claim, report):
        ratings: dict[Edit, dict[str, int]] = defaultdict(dict)
        for row in report["ratings"]:
            ratings[row["edit"]][row["name"]] = row["score"]
        editing.rate(claim, ratings)
    if "refusal" in report:
        return _answer_state(claim, report)
    return _answer_next(request, claim)


@api_view(["POST"])
@needs(Ability.EDIT)
def skip(request: Request, pk: int) -> Response:
    with _storing_report(request, pk, serializers.SkipSerializer) as (claim, report):
        claims.skip(claim, report["reason"], report["note"])
    return _answer_next(request, claim)


@api_view(["POST"])
@needs(Ability.EDIT)
def cancel(request: Request, pk: int) -> Response:
    with _storing_report(request, pk, serializers.ReportSerializer) as (claim, _report):
        claims.cancel(claim)
    return _answer_next(request, claim)


@api_view(["POST"])
@needs(Ability.EDIT)
def hand_over(request: Request, pk: int) -> Response:
    with _storing_report(request, pk, serializers.HandoverSerializer) as (claim, report):
        _require_stored(report)
        claims.hand_over(claim, report["note"], report["to"])
    if "refusal" in report:
        return _answer_state(claim, report)
    messages.success(request, _("Handed over: %(article)s") % {"article": claim.revision.label})
    return _answer_next(request, claim)


@api_view(["GET"])
@needs(Ability.EDIT)
def colleagues(request: Request) -> Response:
    others = people_who_can(Ability.EDIT).exclude(pk=signed_in(request).pk)
    return Response(list(others.values("id", "username")))


@api_view(["POST"])
@needs(Ability.EDIT)
def park(request: Request, pk: int) -> Response:
    """Store this edit, and open another article. If that is refused, the editor stays here."""
    with _storing_report(request, pk, serializers.ParkSerializer) as (claim, report):
        pass  # `switch_to` takes the editor's lock, which must come before an article's.
    if not claim.is_daily:
        raise Http404
    try:
        _require_stored(report)
        if (article := Article.objects.filter(pk=report["article"]).first()) is None:
            raise RefusalError(_("That article no longer exists."))
        opened = claims.switch_to(signed_in(request), article)
    except RefusalError as refusal:
        reason = _("The story was not opened. %(reason)s") % {"reason": refusal}
        return _answer_state(claim, report | {"refusal": reason})
    if opened != claim and claim.state == Claim.State.EDITING and claim.is_begun:
        parked = _("Parked, and comes back after this one: %(article)s")
        messages.info(request, parked % {"article": claim.revision.label})
    return _answer_desk(request, opened)


def own_claim(request: HttpRequest, pk: int) -> Claim:
    found = Claim.objects.select_related("revision", "article__dispatch")
    claim = get_object_or_404(found, pk=pk, editor=request.user.pk)
    if claim.article.erased_at:
        raise GoneError
    return claim


def validated_data(request: Request, claim: Claim, schema: type[Serializer[None]]) -> Data:
    context = {"claim": claim, "edits": {edit.pk: edit for edit in claim.ordered_edits}}
    serializer = schema(data=request.data, context=context)
    serializer.is_valid(raise_exception=True)
    data: Data = serializer.validated_data
    return data


@contextmanager
def _storing_report(
    request: Request, pk: int, schema: type[Serializer[None]]
) -> Iterator[tuple[Claim, Data]]:
    """Store the events and texts that come with every call, even if the call is refused.

    The block shares the transaction, and with it the article's lock.
    A refusal ends the block, and goes into the report. Answer afterwards: rendering can be slow.
    """
    received_at = timezone.now()
    with transaction.atomic():
        lock_articles(claims=pk, claims__editor=request.user.pk)
        claim = own_claim(request, pk)
        report = validated_data(request, claim, schema)
        if "revision" in report and report["revision"].pk > claim.revision_id:
            claims.move_to_revision(claim, report["revision"])
            claim = own_claim(request, pk)
            report = validated_data(request, claim, schema)
        opened_at = received_at - timedelta(milliseconds=report["age"])
        record_events(claim, report["page"], opened_at, report["events"])
        for row in report["warnings"]:
            record_shown(row["edit"], row["shown"])
        report["conflicts"] = []
        for change in report["changes"]:
            if not editing.save_text(change):
                report["conflicts"].append(change.edit.pk)
        try:
            yield claim, report
        except RefusalError as refusal:
            report["refusal"] = str(refusal)


def _require_stored(report: Data) -> None:
    """Refuse to leave a page that has a text which was not stored."""
    if report["conflicts"]:
        raise RefusalError(_("The text was changed in another tab. Choose one first."))


def _answer_state(claim: Claim, report: Data) -> Response:
    state = claim_state(claim, report.get("revision") or claim.revision)
    problems = {name: report[name] for name in ("conflicts", "refusal") if name in report}
    return Response(state | problems, status.HTTP_409_CONFLICT if "refusal" in problems else None)


def _answer_next(request: Request, finished: Claim) -> Response:
    """Answer with the next article, which spares a page load. A study's page has its own way on."""
    claim = claims.claim_next(signed_in(request), stale_first=True) if finished.is_daily else None
    return _answer_desk(request, claim) if claim else Response({"next": reverse("home")})


def _answer_desk(request: Request, claim: Claim) -> Response:
    html = render_to_string("desk/workbench.html", desk_context(claim), request)
    return Response({"next": reverse("desk", args=[claim.pk]), "html": html})
