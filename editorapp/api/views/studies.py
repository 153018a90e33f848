"""Studies and their downloads. Who takes part is not told."""

from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.request import Request

from editorapp.api.endpoint import Call, Endpoint
from editorapp.api.errors import ApiError
from editorapp.api.paging import Page, PageQuery, narrowed, newest_first, page_of
from editorapp.api.shapes import Input, Moment, Output, SlotName
from editorapp.core.roles import Ability
from editorapp.studies import models
from editorapp.studies.exports.archive import archive
from editorapp.studies.views.pages import download, is_taking_part

_ZIP = "application/zip"


class Condition(Output):
    name = serializers.CharField()
    kind = serializers.ChoiceField(models.Condition.Kind.values)


class Study(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    state = serializers.ChoiceField(models.Study.State.values)
    slots = serializers.ListField(child=SlotName(), source="slots.all")
    conditions = Condition(many=True, help_text="The first is the baseline.")
    started_at = Moment(allow_null=True)
    closed_at = Moment(allow_null=True)


class StudyQuery(PageQuery):
    state = serializers.ChoiceField(models.Study.State.values, required=False)


class ExportQuery(Input):
    articles = serializers.BooleanField(default=False, help_text="Include the articles' texts.")
    summaries = serializers.BooleanField(default=False, help_text="Include drafts and summaries.")


class Studies(Endpoint):
    @Call("list_studies", page_of(Study), Ability.RESEARCH, query=StudyQuery)
    def get(self, request: Request, query: dict[str, Any]) -> Page:
        """List studies."""
        studies = models.Study.objects.prefetch_related("slots", "conditions")
        return newest_first(request, narrowed(studies, query, state="state"), query)


class OneStudy(Endpoint):
    @Call("get_study", Study, Ability.RESEARCH, errors=("not_found",))
    def get(self, request: Request, id: int) -> models.Study:
        """Read a study."""
        return _study(id)


class StudyExport(Endpoint):
    @Call("export_study", _ZIP, Ability.RESEARCH, ExportQuery, errors=("not_found", "conflict"))
    def get(self, request: Request, id: int, query: dict[str, Any]) -> HttpResponseBase:
        """Download a study that has started.

        It is the file of the results page. One of the study's editors must finish first.
        """
        study = _study(id)
        if study.state == models.Study.State.PLANNING:
            raise ApiError("conflict", "The study has not started.")
        if is_taking_part(request, study):
            problem = "The account is one of this study's editors, so it cannot see this yet."
            raise ApiError("forbidden", problem)
        parts = archive(study, with_articles=query["articles"], with_summaries=query["summaries"])
        return download(parts, f"tanzaku-study-{study.pk}.zip", _ZIP)


def _study(pk: int) -> models.Study:
    if (study := models.Study.objects.filter(pk=pk).first()) is None:
        raise ApiError("not_found", "No study has this id.")
    return study
