"""Slots, models and the jobs that make drafts."""

from typing import Any

from django.db.models import Case, F, Q, QuerySet, When
from rest_framework import serializers
from rest_framework.request import Request

from editorapp.api.endpoint import Call, Endpoint
from editorapp.api.errors import ApiError
from editorapp.api.paging import Page, PageQuery, narrowed, newest_first, page_of
from editorapp.api.shapes import FORMS, LANGUAGES, RULES, ArticleId, Moment, Output, SlotName
from editorapp.core.roles import Ability
from editorapp.drafting import models, orders
from editorapp.jobs.models import JobState


class Slot(Output):
    name = SlotName()
    language = serializers.ChoiceField(LANGUAGES)
    limit = serializers.IntegerField()
    rule = serializers.ChoiceField(RULES, help_text="How a text is counted.")
    form = serializers.ChoiceField(FORMS)
    charset = serializers.CharField(help_text="Empty if any character will do.")
    active = serializers.BooleanField(source="is_active", help_text="It gets new summaries.")


class Model(Output):
    name = serializers.CharField()
    language = serializers.ChoiceField(LANGUAGES)
    checksum = serializers.CharField()
    parent = serializers.CharField(  # type: ignore[assignment]
        source="parent_name", allow_null=True, help_text="The model that it was trained from."
    )
    current = serializers.BooleanField(source="is_current", help_text="The desk drafts with it.")
    fault = serializers.CharField(help_text="Why it cannot be loaded, or empty.")
    created_at = Moment()
    pruned_at = Moment(allow_null=True, help_text="When its files were removed.")


class Job(Output):
    id = serializers.IntegerField()
    article = ArticleId("Null if a study keeps it secret.", source="key", allow_null=True)
    slot = SlotName(source="slot.name")
    state = serializers.ChoiceField(JobState.values)
    attempts = serializers.IntegerField()
    error = serializers.CharField(help_text="Why it failed, or empty.")
    created_at = Moment()
    finished_at = Moment(allow_null=True)


class JobQuery(PageQuery):
    article = ArticleId(required=False)
    slot = SlotName(required=False)
    state = serializers.ChoiceField(JobState.values, required=False)


class Slots(Endpoint):
    @Call("list_slots", page_of(Slot), query=PageQuery)
    def get(self, request: Request, query: dict[str, Any]) -> Page:
        """List slots."""
        return newest_first(request, models.Slot.objects.all(), query)


class Models(Endpoint):
    @Call("list_models", page_of(Model), Ability.ADMINISTER, query=PageQuery)
    def get(self, request: Request, query: dict[str, Any]) -> Page:
        """List model versions."""
        versions = models.ModelVersion.objects.without_files()
        return newest_first(request, versions.annotate(parent_name=F("parent__name")), query)


class Jobs(Endpoint):
    @Call("list_jobs", page_of(Job), Ability.ADMINISTER, query=JobQuery)
    def get(self, request: Request, query: dict[str, Any]) -> Page:
        """List drafting jobs: one for each text and slot."""
        found = narrowed(_jobs(), query, slot="slot__name", state="state")
        if "article" in query:
            found = found.filter(revision__article__key=query["article"], key__isnull=False)
        return newest_first(request, found, query)


class OneJob(Endpoint):
    @Call("get_job", Job, Ability.ADMINISTER, errors=("not_found",))
    def get(self, request: Request, id: int) -> models.DraftJob:
        """Read a job."""
        return _job(id)


class Retry(Endpoint):
    @Call("retry_job", Job, Ability.ADMINISTER, errors=("not_found", "conflict"))
    def post(self, request: Request, id: int) -> models.DraftJob:
        """Try a failed job again."""
        if not orders.retry(orders.failed_jobs().filter(pk=_job(id).pk)):
            raise ApiError("conflict", "That job has not failed, or its draft is no longer wanted.")
        return _job(id)


def _jobs() -> QuerySet[Any]:
    # An admin may be one of a study's editors, who must not see its articles beforehand.
    is_secret = Q(recipe__isnull=False) | Q(revision__article__reservation__is_lifted=False)
    key = Case(When(is_secret, then=None), default=F("revision__article__key"))
    drafting = models.DraftJob.objects.exclude(kind=models.DraftJob.Kind.VERIFY, recipe=None)
    return drafting.select_related("slot").annotate(key=key)


def _job(pk: int) -> models.DraftJob:
    job: models.DraftJob | None = _jobs().filter(pk=pk).first()
    if job is None:
        raise ApiError("not_found", "No job has this id.")
    return job
