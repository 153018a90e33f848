"""The API's routes, and its two pages."""

from django.urls import path, re_path, register_converter
from django.urls.converters import StringConverter

from editorapp.api.views import (
    articles,
    drafting,
    drafts,
    edits,
    imports,
    pages,
    studies,
    summaries,
)


class KeyConverter(StringConverter):
    regex = r"[^\x00]+"  # A sender's id may hold anything else, and often has slashes.


register_converter(KeyConverter, "key")

urlpatterns = [
    path("api/v1/articles/", articles.Articles.as_view()),
    path("api/v1/articles/<key:id>/", articles.OneArticle.as_view()),
    path("api/v1/revisions/", articles.Revisions.as_view()),
    path("api/v1/imports/", imports.Imports.as_view()),
    path("api/v1/summaries/", summaries.Summaries.as_view()),
    path("api/v1/summaries/<id:id>/withdraw/", summaries.Withdraw.as_view()),
    path("api/v1/summarize/", drafts.Summarize.as_view()),
    path("api/v1/drafts/", drafts.Drafts.as_view()),
    path("api/v1/edits/", edits.Edits.as_view()),
    path("api/v1/slots/", drafting.Slots.as_view()),
    path("api/v1/studies/", studies.Studies.as_view()),
    path("api/v1/studies/<id:id>/", studies.OneStudy.as_view()),
    path("api/v1/exports/edits.csv", edits.EditsExport.as_view()),
    path("api/v1/exports/studies/<id:id>.zip", studies.StudyExport.as_view()),
    path("api/v1/models/", drafting.Models.as_view()),
    path("api/v1/jobs/", drafting.Jobs.as_view()),
    path("api/v1/jobs/<id:id>/", drafting.OneJob.as_view()),
    path("api/v1/jobs/<id:id>/retry/", drafting.Retry.as_view()),
    path("api/v1/", pages.reference, name="api_reference"),
    path("api/v1/openapi.json", pages.schema, name="api_schema"),
    re_path(r"^api/", pages.unknown),
    path("settings/api/", pages.api_tokens, name="api_tokens"),
    path("settings/api/<id:pk>/revoke/", pages.revoke, name="revoke_api_token"),
]
