"""What the model wrote for the desk, and what it will write for any text."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from editorapp.api import limits
from editorapp.api.endpoint import Call, Endpoint
from editorapp.api.errors import ApiError
from editorapp.api.paging import Page, PageQuery, narrowed, newest_first, page_of
from editorapp.api.shapes import FORMS, RULES, ArticleId, Input, Moment, Output, SlotName, Text
from editorapp.articles.models import MAX_BODY_LENGTH, MAX_TITLE_LENGTH
from editorapp.core.roles import Ability, signed_in
from editorapp.desk.reservations import record_views
from editorapp.drafting import models
from editorapp.drafting.help_requests import HELP_TASK
from editorapp.drafting.languages import why_no_model
from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Queue
from summarizer.corpus import MAX_SUMMARY_LENGTH
from summarizer.text.counting import Rule, count
from summarizer.text.form import Form
from summarizer.text.language import Language

_MAX_DRAFTS = 5


class Draft(Output):
    id = serializers.IntegerField()
    article = ArticleId(source="revision.article.key")
    revision = serializers.IntegerField(source="revision.number")
    slot = SlotName(source="slot.name")
    text = serializers.CharField()
    model = serializers.CharField(source="model_version.name", allow_null=True)
    verifier = serializers.CharField(
        source="verifier.name", allow_null=True, help_text="The verifier that chose it, if any."
    )
    created_at = Moment()


class DraftQuery(PageQuery):
    article = ArticleId(required=False)
    slot = SlotName(required=False)


class TextToSummarize(Input):
    body = Text(max_length=MAX_BODY_LENGTH, help_text="Plain text, in Japanese or English.")
    title = Text(
        default="",
        allow_blank=True,
        max_length=MAX_TITLE_LENGTH,
        help_text="Its headline. Drafts are better with one.",
    )
    limit = serializers.IntegerField(min_value=1, max_value=MAX_SUMMARY_LENGTH)
    rule = serializers.ChoiceField(RULES, default="characters", help_text="How to count.")
    form = serializers.ChoiceField(
        FORMS, required=False, help_text="By default, a headline up to 30 (100 in English)."
    )
    count = serializers.IntegerField(
        min_value=1,
        max_value=_MAX_DRAFTS,
        default=3,
        help_text="The most drafts to give. One is quickest.",
    )


class Wording(Output):
    text = serializers.CharField()
    length = serializers.FloatField(help_text="By the rule. Never over the limit.")


class Wordings(Output):
    results = Wording(many=True, help_text="At least one, best first.")
    model = serializers.CharField()


class Drafts(Endpoint):
    @Call("list_drafts", page_of(Draft), Ability.EDIT, query=DraftQuery)
    def get(self, request: Request, query: dict[str, Any]) -> Page:
        """List the drafts that the desk would show now.

        No editor has checked them, and they are listed whatever the article's status or embargo.
        A draft counts as seeing its article.
        """
        drafts = models.Draft.objects.filter(is_current=True, revision__is_current=True)
        drafts = drafts.exclude(revision__article__reservation__is_lifted=False)
        drafts = narrowed(drafts, query, article="revision__article__key", slot="slot__name")
        drafts = drafts.select_related(
            "revision__article", "slot", "model_version", "verifier"
        ).defer(
            *("revision__body", "revision__search_text"),
            *("model_version__manifest", "model_version__weights"),
            *("verifier__manifest", "verifier__weights"),
        )
        page = newest_first(request, drafts, query)
        record_views(signed_in(request), [draft.revision.article_id for draft in page.results])
        return page


class Summarize(Endpoint):
    @Call(
        "summarize",
        Wordings,
        Ability.EDIT,
        body=TextToSummarize,
        errors=("no_draft", "busy", "no_worker", "no_model"),
    )
    def post(self, request: Request, body: dict[str, Any]) -> dict[str, Any]:
        """Draft any text to a limit.

        The text does not join the queue, and is deleted when the call ends. The call waits up to
        15 seconds for a worker, which helps editors first.
        """
        if not Worker.alive(Queue.HELP).exists():
            raise _no_worker("No worker is running for the `help` queue.")
        language = Language.of(f"{body['title']}\n{body['body']}")
        body.setdefault("form", Form.for_limit(body["limit"], language).value)
        answered = models.TextRequest(language=language.value, **body)
        with limits.SUMMARIZING.take():
            is_done = answered.call(HELP_TASK)
        if not is_done:
            if reason := why_no_model(language):
                raise ApiError("no_model", reason, retry_after=60)
            raise _no_worker("The worker failed, or did not answer within 15 seconds.")
        if not answered.answers:
            raise ApiError("no_draft", answered.error)
        rule = Rule(answered.rule)
        results = [{"text": text, "length": count(text, rule)} for text in answered.answers]
        return {"results": results, "model": answered.model_name}


def _no_worker(problem: str) -> ApiError:
    return ApiError("no_worker", f"{problem} An admin can see why under Status.", retry_after=5)
