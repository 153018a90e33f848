"""Studies and their downloads. Who takes part is not told."""

from typing import Any, ClassVar

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.exceptions import PermissionDenied
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request

from editorapp.api import queries, serializers
from editorapp.api.errors import ApiError
from editorapp.api.views.base import BaseView
from editorapp.core.roles import Ability
from editorapp.studies.exports.archive import archive
from editorapp.studies.models import Study
from editorapp.studies.views.pages import download, is_taking_part


class StudyView(BaseView):
    read_ability = Ability.RESEARCH
    queryset = Study.objects.all()
    serializer_class = serializers.StudySerializer
    not_found_message = "No study has this id."


@extend_schema_view(get=extend_schema(operation_id="list_studies"))
class StudyList(StudyView, ListAPIView[Any]):
    """List studies."""

    queryset = Study.objects.prefetch_related("slots", "conditions")
    query_serializer_class = queries.StudyQuerySerializer
    filter_lookups: ClassVar = {"state": "state"}


@extend_schema_view(get=extend_schema(operation_id="get_study"))
class StudyDetail(StudyView, RetrieveAPIView[Any]):
    """Read a study."""


class StudyExport(StudyView):
    query_serializer_class = queries.StudyExportQuerySerializer
    media_type = "application/zip"
    error_codes = ("conflict",)

    @extend_schema(operation_id="export_study", responses={(200, media_type): bytes})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """Download a study that has started.

        It is the file of the results page. One of the study's editors must finish first.
        """
        study = self.get_object()
        if study.state == Study.State.PLANNING:
            raise ApiError("conflict", "The study has not started.")
        if is_taking_part(request, study):
            problem = "The account is one of this study's editors, so it cannot see this yet."
            raise PermissionDenied(problem)
        query = self.query
        parts = archive(study, with_articles=query["articles"], with_summaries=query["summaries"])
        return download(parts, f"tanzaku-study-{pk}.zip", self.media_type)
