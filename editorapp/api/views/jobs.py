"""The jobs that make drafts."""

from typing import Any, ClassVar

from django.db.models import Case, F, Q, QuerySet, When
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from editorapp.api import queries, serializers
from editorapp.api.errors import ApiError
from editorapp.api.views.base import BaseView
from editorapp.core.roles import Ability
from editorapp.drafting import orders
from editorapp.drafting.models import DraftJob
from editorapp.jobs.models import JobState


class JobView(BaseView):
    read_ability = write_ability = Ability.ADMINISTER
    serializer_class = serializers.JobSerializer
    not_found_message = "No job has this id."

    def get_queryset(self) -> QuerySet[Any]:
        # An admin may be one of a study's editors, who must not see its articles beforehand.
        is_secret = Q(recipe__isnull=False) | Q(revision__article__reservation__is_lifted=False)
        key = Case(When(is_secret, then=None), default=F("revision__article__key"))
        drafting = DraftJob.objects.exclude(kind=DraftJob.Kind.VERIFY, recipe=None)
        # An earlier release ordered drafts in the other language's slots, which could only fail.
        in_vain = Q(recipe=None, state=JobState.FAILED) & ~Q(slot__language=F("revision__language"))
        drafting = drafting.exclude(in_vain)
        return drafting.select_related("slot").annotate(key=key)


@extend_schema_view(get=extend_schema(operation_id="list_jobs"))
class JobList(JobView, ListAPIView[Any]):
    """List drafting jobs: one for each text and slot."""

    query_serializer_class = queries.JobQuerySerializer
    filter_lookups: ClassVar = {
        "article": "revision__article__key",
        "slot": "slot__name",
        "state": "state",
    }

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if "article" in self.query:  # Matching a secret article would give it away.
            queryset = queryset.filter(key__isnull=False)
        return super().filter_queryset(queryset)


@extend_schema_view(get=extend_schema(operation_id="get_job"))
class JobDetail(JobView, RetrieveAPIView[Any]):
    """Read a job."""


class JobRetry(JobView):
    parser_classes = ()
    error_codes = ("conflict",)

    @extend_schema(operation_id="retry_job", request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Try a failed job again."""
        if not orders.retry(orders.failed_jobs().filter(pk=self.get_object().pk)):
            raise ApiError("conflict", "That job has not failed, or its draft is no longer wanted.")
        return Response(self.get_serializer(self.get_object()).data)
