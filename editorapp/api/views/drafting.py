"""Slots, models, the drafts that they made for the desk, and drafts of any text."""

from typing import Any, ClassVar

from django.conf import settings
from django.db.models import F, QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from editorapp.api import limits, queries, serializers
from editorapp.api.errors import ApiError
from editorapp.api.views.base import BaseView, validate
from editorapp.core.roles import Ability, signed_in
from editorapp.desk.blinding import hidden_from
from editorapp.desk.reservations import record_views
from editorapp.drafting.help_requests import HELP_TASK
from editorapp.drafting.languages import why_no_model, why_no_model_for
from editorapp.drafting.models import Draft, ModelVersion, Slot, TextRequest
from editorapp.drafting.reasons import MODEL_UNAVAILABLE
from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Queue
from summarizer.text.counting import Rule, count
from summarizer.text.form import Form
from summarizer.text.language import Language


@extend_schema_view(get=extend_schema(operation_id="list_slots"))
class SlotList(BaseView, ListAPIView[Any]):
    """List slots."""

    queryset = Slot.objects.all()
    serializer_class = serializers.SlotSerializer
    query_serializer_class = queries.PageQuerySerializer


@extend_schema_view(get=extend_schema(operation_id="list_models"))
class ModelVersionList(BaseView, ListAPIView[Any]):
    """List model versions."""

    read_ability = Ability.ADMINISTER
    queryset = ModelVersion.objects.without_files().annotate(parent_name=F("parent__name"))
    serializer_class = serializers.ModelVersionSerializer
    query_serializer_class = queries.PageQuerySerializer


@extend_schema_view(get=extend_schema(operation_id="list_drafts"))
class DraftList(BaseView, ListAPIView[Any]):
    """List the drafts that the desk would show now.

    No editor has checked them, and they are listed whatever the article's status or embargo.
    A draft counts as seeing its article.
    """

    read_ability = Ability.EDIT
    queryset = (
        Draft.objects.offered()
        .filter(revision__is_current=True)
        .exclude(revision__article__reservation__is_lifted=False)
        .select_related("revision__article", "slot", "model_version", "verifier")
        .defer("revision__body", "revision__search_text")
        .defer("model_version__manifest", "model_version__weights")
        .defer("verifier__manifest", "verifier__weights")
    )
    serializer_class = serializers.DraftSerializer
    query_serializer_class = queries.ArticleSlotQuerySerializer
    filter_lookups: ClassVar = {"article": "revision__article__key", "slot": "slot__name"}

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        hidden = hidden_from(signed_in(self.request))
        return super().filter_queryset(queryset).exclude(revision__article__in=hidden)

    def paginate_queryset(self, queryset: Any) -> Any:
        drafts = super().paginate_queryset(queryset) or []
        record_views(signed_in(self.request), [draft.revision.article_id for draft in drafts])
        return drafts


class Summarize(BaseView):
    write_ability = Ability.EDIT
    serializer_class = serializers.TextToSummarizeSerializer
    error_codes = ("no_draft", "busy", "no_worker", "no_model")

    @extend_schema(operation_id="summarize", responses=serializers.WordingsSerializer)
    def post(self, request: Request) -> Response:
        """Draft any text to a limit.

        The text does not join the queue, and is deleted when the call ends. The call waits up to
        15 seconds for a worker, which helps editors first. A slot's own model answers if the call
        names the slot, or has its language, limit, rule and form.
        """
        body = validate(self.get_serializer(data=request.data))
        if not Worker.alive(Queue.HELP).exists():
            raise _no_worker(
                "No worker is running for the `help` queue. Restart `tanzaku run`, "
                "or start one with `tanzaku work help`."
            )
        language = Language.of(f"{body['title']}\n{body['body']}")
        body.setdefault("form", Form.for_limit(body["limit"], language).value)
        slot = body.pop("slot", None) or _matching_slot(language, body)
        job = TextRequest(slot=slot, language=slot.language if slot else language.value, **body)
        with limits.SUMMARIZING:
            is_done = job.call(HELP_TASK)
        if not is_done:
            if job.error in MODEL_UNAVAILABLE:
                raise ApiError("no_model", job.error, wait=60)
            if reason := why_no_model_for(slot) if slot else why_no_model(language):
                raise ApiError("no_model", reason, wait=60)
            seconds = settings.TANZAKU_HELP_SECONDS
            raise _no_worker(f"The worker failed, or did not answer within {seconds} seconds.")
        if not job.answers:
            raise ApiError("no_draft", job.error)
        rule = Rule(job.rule)
        results = [{"text": text, "length": count(text, rule)} for text in job.answers]
        wordings = {"results": results, "model": job.model_name}
        return Response(serializers.WordingsSerializer(wordings).data)


def _matching_slot(language: Language, body: dict[str, Any]) -> Slot | None:
    same = {name: body[name] for name in ("limit", "rule", "form")}
    return Slot.objects.filter(is_active=True, language=language, **same).first()


def _no_worker(problem: str) -> ApiError:
    return ApiError("no_worker", f"{problem} An admin can see why under Status.", wait=5)
