"""Editors' daily work. Researchers get everyone's, and others their own."""

from typing import Any

from django.contrib.auth.models import User
from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.request import Request

from editorapp.api.endpoint import Call, Endpoint
from editorapp.api.paging import Page, PageQuery, narrowed, newest_first, page_of
from editorapp.api.shapes import ArticleId, Input, Moment, Output, SlotName
from editorapp.core.roles import Ability, abilities_of, signed_in
from editorapp.desk import models
from editorapp.studies.exports.daily import csv_lines
from editorapp.studies.results.daily import daily_edits
from editorapp.studies.views.pages import CSV, download


class Edit(Output):
    id = serializers.IntegerField(help_text="`edit` in the CSV export.")
    article = ArticleId(source="claim.article.key")
    revision = serializers.IntegerField(source="claim.revision.number")
    slot = SlotName(source="slot.name")
    editor = serializers.CharField(source="claim.editor.username")
    state = serializers.ChoiceField(models.Edit.State.values)
    draft = serializers.CharField(
        source="draft.text", allow_null=True, help_text="What the editor started from."
    )
    text = serializers.CharField(help_text="What the editor left. Publish only from `summaries`.")
    started_at = Moment()
    submitted_at = Moment(source="claim.submitted_at", allow_null=True)
    edit_seconds = serializers.FloatField()


class EditQuery(PageQuery):
    article = ArticleId(required=False)
    slot = SlotName(required=False)
    state = serializers.ChoiceField(models.Edit.State.values, required=False)
    since = Moment(required=False, help_text="Started at or after this time.")


class DaysQuery(Input):
    first = serializers.DateField(required=False, help_text="A day, in the desk's time zone.")
    last = serializers.DateField(required=False, help_text="The last day to include.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "first" in attrs and "last" in attrs and attrs["last"] < attrs["first"]:
            raise serializers.ValidationError({"last": "The last day is before the first day."})
        return attrs


class Edits(Endpoint):
    @Call("list_edits", page_of(Edit), query=EditQuery)
    def get(self, request: Request, query: dict[str, Any]) -> Page:
        """List daily edits.

        A researcher or an admin gets everyone's, and any other account its own. A study's edits
        are only in its export.
        """
        edits = narrowed(
            daily_edits(None, None),
            query,
            article="claim__article__key",
            slot="slot__name",
            state="state",
            since="started_at__gte",
        )
        if editor := _only_editor(request):
            edits = edits.filter(claim__editor=editor)
        edits = edits.select_related(
            "claim__article", "claim__revision", "claim__editor", "slot", "draft"
        ).defer("claim__revision__body", "claim__revision__search_text")
        return newest_first(request, edits, query)


class EditsExport(Endpoint):
    @Call("export_edits", "text/csv", query=DaysQuery)
    def get(self, request: Request, query: dict[str, Any]) -> HttpResponseBase:
        """Download daily edits, with all their times and ratings.

        It is the file of the timings page. A researcher or an admin gets everyone's rows, and any
        other account its own.
        """
        lines = csv_lines(query.get("first"), query.get("last"), _only_editor(request))
        return download(lines, "tanzaku-edits.csv", CSV)


def _only_editor(request: Request) -> User | None:
    user = signed_in(request)
    return None if Ability.RESEARCH in abilities_of(user) else user
