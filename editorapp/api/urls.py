"""The API's routes, and its two pages."""

from django.urls import path, re_path, register_converter
from django.urls.converters import StringConverter

from editorapp.api.views import articles, drafting, edits, jobs, public, studies, summaries, tokens


class KeyConverter(StringConverter):
    regex = r"[^\x00]+"  # A sender's id may hold anything else, and often has slashes.


register_converter(KeyConverter, "key")

urlpatterns = [
    path("api/v1/articles/", articles.ArticleList.as_view()),
    path("api/v1/articles/<key:id>/", articles.ArticleDetail.as_view()),
    path("api/v1/revisions/", articles.RevisionList.as_view()),
    path("api/v1/imports/", articles.FileImport.as_view()),
    path("api/v1/summaries/", summaries.SummaryList.as_view()),
    path("api/v1/summaries/<id:pk>/withdraw/", summaries.SummaryWithdraw.as_view()),
    path("api/v1/summarize/", drafting.Summarize.as_view()),
    path("api/v1/drafts/", drafting.DraftList.as_view()),
    path("api/v1/edits/", edits.EditList.as_view()),
    path("api/v1/slots/", drafting.SlotList.as_view()),
    path("api/v1/studies/", studies.StudyList.as_view()),
    path("api/v1/studies/<id:pk>/", studies.StudyDetail.as_view()),
    path("api/v1/exports/edits.csv", edits.EditExport.as_view()),
    path("api/v1/exports/studies/<id:pk>.zip", studies.StudyExport.as_view()),
    path("api/v1/models/", drafting.ModelVersionList.as_view()),
    path("api/v1/jobs/", jobs.JobList.as_view()),
    path("api/v1/jobs/<id:pk>/", jobs.JobDetail.as_view()),
    path("api/v1/jobs/<id:pk>/retry/", jobs.JobRetry.as_view()),
    path("api/v1/", public.reference, name="api_reference"),
    path("api/v1/openapi.json", public.schema, name="api_schema"),
    re_path(r"^api/", public.not_found),
    path("settings/api/", tokens.api_tokens, name="api_tokens"),
    path("settings/api/<id:pk>/revoke/", tokens.revoke, name="revoke_api_token"),
]
