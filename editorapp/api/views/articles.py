"""Sending and reading articles. Those that a study has set aside are hidden, as on the pages."""

from collections import Counter
from typing import Any, ClassVar, cast

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.exceptions import NotFound, ParseError, PermissionDenied, ValidationError
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from editorapp.api import limits, queries, serializers
from editorapp.api.errors import ApiError
from editorapp.api.pagination import NewestFirstPagination
from editorapp.api.parsers import FileParser
from editorapp.api.permissions import roles_with
from editorapp.api.storing import Sent, store
from editorapp.api.views.base import BaseView, validate
from editorapp.articles.formats.reading import read
from editorapp.articles.hold_reports import with_holds_reported
from editorapp.articles.models import Article, Dispatch, Revision
from editorapp.articles.reports import Report, import_parsed
from editorapp.core.refusal import RefusalError
from editorapp.core.roles import Ability, abilities_of, signed_in
from editorapp.desk.blinding import hidden_from
from editorapp.desk.claims import is_desk_busy
from editorapp.desk.listing import ListFilter, revisions_with_status, search_revision_ids
from editorapp.desk.reservations import hidden_keys, record_views, why_hidden
from editorapp.erasure.erasing import erase
from summarizer.errors import InputError

_HIDDEN_WARNING = (
    "This may not be the story that had this id, which a study keeps from you. "
    "If it is another story, give it an id of its own."
)


class ArticlePagination(NewestFirstPagination):
    column = "article_id"


@extend_schema_view(get=extend_schema(operation_id="list_articles"))
class ArticleList(BaseView, ListAPIView[Any]):
    """List and search articles, without their texts."""

    write_ability = Ability.EDIT
    serializer_class = serializers.ListedArticleSerializer
    query_serializer_class = queries.ArticleQuerySerializer
    pagination_class = ArticlePagination
    filter_lookups: ClassVar = {
        "urgent": "article__is_urgent",
        "language": "language",
        "section": "article__section",
        "since": "received_at__gte",
    }

    def get_queryset(self) -> QuerySet[Any, Any]:
        show = ListFilter(self.query.get("state", ListFilter.ALL))
        found = search_revision_ids(show, self.query.get("q", ""))
        if found.model is not Revision:  # The queue's own rows have no language or time.
            found = Revision.objects.filter(pk__in=found).values_list("pk", flat=True)
        found = found.exclude(article__in=hidden_from(signed_in(self.request)))
        return found.values_list("pk", "article_id", named=True)

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return _load_revisions([row.pk for row in super().paginate_queryset(queryset) or ()])

    @extend_schema(
        operation_id="send_articles",
        request=serializers.SentArticleSerializer(many=True, max_length=limits.MAX_ARTICLES),  # type: ignore[call-arg]
        responses=serializers.ReceiptsSerializer,
    )
    def post(self, request: Request) -> Response:
        """Create or update one article, or a list of them.

        A new text under a known id becomes a revision, and sending the same again changes
        nothing. If one of a list is refused, none is stored.

        `status`, `embargo`, `version` and `issued_at` need a chief or an admin, and go together:
        sending any of them clears those left out, and sending none leaves all four as they are.
        """
        is_list = isinstance(request.data, list)
        if is_list and len(request.data) > limits.MAX_ARTICLES:
            raise ValidationError(
                f"The list has {len(request.data):,} items, and the limit is {limits.MAX_ARTICLES}."
            )
        body = validate(serializers.SentArticleSerializer(data=request.data, many=is_list))
        articles = body if is_list else [body]
        has_wire_status = any(sent.item and sent.item.wire_status for sent in articles)
        if has_wire_status and Ability.REVIEW not in abilities_of(signed_in(request)):
            raise PermissionDenied(
                "Sending a status, embargo, version or time of issue needs a token whose account "
                f"is {roles_with(Ability.REVIEW)}."
            )
        _check_ids(articles, is_list=is_list)
        return Response({"results": _receipts(request, store(articles))})


@extend_schema_view(get=extend_schema(operation_id="get_article"))
class ArticleDetail(BaseView, RetrieveAPIView[Any]):
    """Read an article.

    Percent-encode the id. The account has then seen the article, so no study will give it to that
    editor as new.
    """

    serializer_class = serializers.ArticleSerializer
    http_method_names = ["get", "head", "delete"]  # noqa: RUF012

    @property
    def error_codes(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("conflict",) if self.request.method == "DELETE" else ()

    def get_query_serializer_class(self) -> type[serializers.StrictSerializer]:
        if self.request.method == "DELETE":
            return queries.ErasureQuerySerializer
        return super().get_query_serializer_class()

    def get_object(self) -> Any:
        return _load_revisions([_open_article(self.request, self.kwargs["id"]).pk])[0]

    @extend_schema(operation_id="erase_article", responses={204: None})
    def delete(self, request: Request, **kwargs: str) -> Response:
        """Erase an article.

        Its texts, drafts and summaries are gone for good, and its id cannot be used again. Timing
        figures stay. Repeating the call changes nothing.
        """
        if (article := Article.objects.filter(key=kwargs["id"]).first()) is None:
            raise NotFound("No article has this id.")
        confirmed = [self.query["study"]] if "study" in self.query else []
        try:
            erase([article.pk], signed_in(request), confirmed)
        except RefusalError as refusal:
            raise ApiError("conflict", f"{refusal} To confirm, send its name as `study`.") from None
        return Response(status=204)


@extend_schema_view(get=extend_schema(operation_id="list_revisions"))
class RevisionList(BaseView, ListAPIView[Any]):
    """List the texts that an article has had.

    This too counts as seeing the article.
    """

    queryset = Revision.objects.select_related("article").defer("search_text")
    serializer_class = serializers.RevisionSerializer
    query_serializer_class = queries.RevisionQuerySerializer
    error_codes = ("not_found",)

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        current = _open_article(self.request, self.query["article"])
        return queryset.filter(article=current.article_id)


class FileImport(BaseView):
    write_ability = Ability.IMPORT
    serializer_class = serializers.ImportSerializer
    parser_classes = (FileParser,)
    error_codes = ("busy",)

    @extend_schema(operation_id="import_file", request={"application/octet-stream": bytes})
    def post(self, request: Request) -> Response:
        """Import a file, in any format that the import page takes.

        The body is the file itself, and its format and encoding are told from its content. All of
        it is checked before any is stored. Importing it again makes no duplicates.
        """
        charset = (request.content_params or {}).get("charset")
        with limits.IMPORTING:
            try:
                parsed = with_holds_reported(read(cast("bytes", request.data), "The file", charset))
            except InputError as error:
                raise ParseError(str(error)) from None
            report = import_parsed(parsed, is_desk_busy=is_desk_busy)
        skipped = [str(reason) for reason in report.skipped]
        results = _receipts(request, report)
        return Response({"results": results, "format": parsed.format, "skipped": skipped})


def _open_article(request: Request, key: str) -> Revision:
    """Return an article's current revision, and record that the account has seen the article."""
    found = Revision.objects.filter(article__key=key, is_current=True).only("article")
    if (revision := found.first()) is None:
        raise NotFound("No article has this id.")
    if problem := why_hidden(revision.article_id, signed_in(request)):
        raise PermissionDenied(problem)
    record_views(signed_in(request), [revision.article_id])
    return revision


def _load_revisions(ids: list[int]) -> list[Any]:
    """Return the revisions, each with the `dispatch` and `states` of its article."""
    revisions: list[Any] = revisions_with_status(ids)
    for revision in revisions:
        revision.dispatch = getattr(revision.article, "dispatch", None) or Dispatch()
        revision.states = [s for s in serializers.ARTICLE_STATES if getattr(revision, f"is_{s}")]
    return revisions


def _check_ids(articles: list[Sent], *, is_list: bool) -> None:
    """Refuse an id that is repeated, and the details of an article that is not stored."""
    counts = Counter(sent.key for sent in articles)
    # A cancellation or a hold may come before its article, and must never be refused.
    details_only = {sent.key for sent in articles if sent.item is None}
    known = set(Article.objects.filter(key__in=details_only).values_list("key", flat=True))
    problems = {}
    for number, sent in enumerate(articles):
        field = f"{number}.id" if is_list else "id"
        if counts[sent.key] > 1:
            problems[field] = ["The list has this article more than once."]
        elif sent.key in details_only and sent.key not in known:
            problems[field] = ["No article has this id. Send its `body` too."]
    if problems:
        raise ValidationError(problems)


def _receipts(request: Request, report: Report) -> list[dict[str, str]]:
    receipts = {key: {"id": key, "outcome": one.value} for key, one in report.outcomes.items()}
    hidden = hidden_keys(signed_in(request)) if report.warnings else set()
    for key, warning in report.warnings.items():  # A warning may quote the stored headline.
        receipts[key]["warning"] = _HIDDEN_WARNING if key in hidden else str(warning)
    return list(receipts.values())
