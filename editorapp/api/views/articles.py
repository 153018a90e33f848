"""Reading articles and their texts. What a study has set aside is not here, as on the pages."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from editorapp.api.endpoint import Call, Endpoint
from editorapp.api.errors import ApiError
from editorapp.api.paging import Page, PageQuery, narrowed, newest_first, page_of
from editorapp.api.shapes import LANGUAGES, ArticleId, Moment, Output
from editorapp.api.views.imports import Send
from editorapp.articles import models
from editorapp.core.roles import signed_in
from editorapp.desk.listing import Show, described, listed
from editorapp.desk.reservations import is_reserved, record_views

_STATES = ["waiting", "pending", "published", "stale", "withdrawn"]


class ListedArticle(Output):
    id = ArticleId("The sender's id, or one made from the first text.")
    label = serializers.CharField(help_text="What the queue calls it.")  # type: ignore[assignment]
    language = serializers.ChoiceField(LANGUAGES)
    revision = serializers.IntegerField(help_text="The number of its current text, from 1.")
    received_at = Moment(help_text="When that text came.")
    urgent = serializers.BooleanField()
    status = serializers.ChoiceField(models.Status.values)
    embargo = Moment(allow_null=True)
    version = serializers.IntegerField(allow_null=True, help_text="The sender's own number.")
    issued_at = Moment(allow_null=True, help_text="The sender's own time.")
    held = serializers.BooleanField(
        help_text="Its status or embargo keeps its summaries back, and no chief has let it out."
    )
    states = serializers.ListField(
        child=serializers.ChoiceField(_STATES),
        help_text="All that hold: it is `waiting` for an editor, is `pending` review, or has a "
        "summary that is `published`, `stale` or `withdrawn`.",
    )


class Article(ListedArticle):
    title = serializers.CharField()
    body = serializers.CharField()


class Revision(Output):
    article = ArticleId(source="article.key")
    revision = serializers.IntegerField(source="number")
    title = serializers.CharField()
    body = serializers.CharField()
    language = serializers.ChoiceField(LANGUAGES)
    received_at = Moment()


class ArticleQuery(PageQuery):
    q = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=200,
        help_text="Words that must all be in the id, title or body, in any width or case.",
    )
    state = serializers.ChoiceField(_STATES, required=False, help_text="One of its `states`.")
    urgent = serializers.BooleanField(required=False)
    language = serializers.ChoiceField(LANGUAGES, required=False)
    since = Moment(required=False, help_text="Its current text came at or after this time.")


class RevisionQuery(PageQuery):
    article = ArticleId()


class Articles(Send):
    @Call("list_articles", page_of(ListedArticle), query=ArticleQuery)
    def get(self, request: Request, query: dict[str, Any]) -> Page:
        """List and search articles, without their texts."""
        found = narrowed(
            listed(Show(query.get("state", Show.ALL)), query.get("q", "")),
            query,
            urgent="article__is_urgent",
            language="language",
            since="received_at__gte",
        )
        rows = found.values_list("pk", "article_id", named=True)
        page = newest_first(request, rows, query, by="article_id")
        page.results = _articles([row.pk for row in page.results])
        return page


class OneArticle(Endpoint):
    @Call("get_article", Article, errors=("not_found",))
    def get(self, request: Request, id: str) -> dict[str, Any]:
        """Read an article.

        Percent-encode the id. The account has then seen the article, so no study will give it to
        that editor as new.
        """
        return _articles([_read(request, id).pk])[0]


class Revisions(Endpoint):
    @Call("list_revisions", page_of(Revision), query=RevisionQuery, errors=("not_found",))
    def get(self, request: Request, query: dict[str, Any]) -> Page:
        """List the texts that an article has had.

        This too counts as seeing the article.
        """
        texts = models.Revision.objects.filter(article=_read(request, query["article"]).article_id)
        return newest_first(request, texts.select_related("article").defer("search_text"), query)


def _read(request: Request, key: str) -> models.Revision:
    found = models.Revision.objects.filter(article__key=key, is_current=True).only("article")
    if (revision := found.first()) is None:
        raise ApiError("not_found", "No article has this id.")
    if is_reserved(revision.article_id):
        problem = "That article is set aside for a study. A researcher can give it back."
        raise ApiError("forbidden", problem)
    record_views(signed_in(request), [revision.article_id])
    return revision


def _articles(revision_ids: list[int]) -> list[dict[str, Any]]:
    return [_article(revision) for revision in described(revision_ids)]


def _article(revision: models.Revision) -> dict[str, Any]:
    dispatch = getattr(revision.article, "dispatch", None) or models.Dispatch()
    own = ("label", "language", "received_at", "title", "body")
    return {
        "id": revision.article.key,
        "revision": revision.number,
        "urgent": revision.article.is_urgent,
        "held": dispatch.is_held_back,
        "states": [state for state in _STATES if getattr(revision, f"is_{state}")],
        **{name: getattr(revision, name) for name in own},
        **{name: getattr(dispatch, name) for name in ("status", "embargo", "version", "issued_at")},
    }
