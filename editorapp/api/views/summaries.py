"""Published summaries, as a list of changes that a CMS can follow."""

from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import Q
from rest_framework import serializers
from rest_framework.request import Request

from editorapp.api import paging
from editorapp.api.endpoint import Call, Endpoint
from editorapp.api.errors import ApiError
from editorapp.api.shapes import ArticleId, Input, Moment, Output, SlotName
from editorapp.core.roles import Ability, signed_in
from editorapp.desk import models, publishing

_EPOCH, _TICK = datetime.fromtimestamp(0, UTC), timedelta(microseconds=1)


class Summary(Output):
    id = serializers.IntegerField(
        help_text="Of this wording: a correction has another. Keep summaries by article and slot."
    )
    article = ArticleId()
    slot = SlotName()
    state = serializers.ChoiceField(
        ["published", "withdrawn", "held"],
        help_text="Take down whatever is not `published`. `held`: the article is cancelled, "
        "withheld or under embargo.",
    )
    text = serializers.CharField(allow_null=True, help_text="Null unless it is `published`.")
    stale = serializers.BooleanField(help_text="The article has a newer text than this was for.")
    published_at = Moment()
    modified_at = Moment()


class SummaryPage(Output):
    results = Summary(many=True)
    next = paging.NextPage()
    cursor = serializers.CharField(help_text="Keep it, and send it with the next poll.")


class SummaryQuery(paging.PageQuery):
    article = ArticleId(required=False)
    slot = SlotName(required=False)
    since = Moment(required=False, help_text="Changed at or after this time.")


class Withdrawal(Input):
    reason = serializers.CharField(max_length=1000, help_text="Editors see it.")


class Summaries(Endpoint):
    @Call("list_summaries", SummaryPage, query=SummaryQuery)
    def get(self, request: Request, query: dict[str, Any]) -> paging.Page:
        """List summaries in the order of their last change, oldest first.

        Each article and slot is listed once, as it stands. It comes again after your `cursor`
        when it is corrected, goes stale, is withdrawn or held, or its embargo passes. One
        that has been held from the start is not listed until it may go out.
        """
        start = query.get("cursor") or paging.cursor_at(_ticks(query.get("since", _EPOCH)), 0)
        ticks, pk = paging.place_in(start, 2)
        try:
            moment = _EPOCH + ticks * _TICK
        except OverflowError:
            raise paging.bad_cursor() from None
        found = paging.narrowed(
            publishing.changes(),
            query,
            article="article__key",
            slot="slot__name",
            since="changed_at__gte",
        )
        # Changes are dated by writers who take turns, so none can turn up behind a cursor.
        found = found.filter(Q(listed_at__gt=moment) | Q(pk__gt=pk), listed_at__gte=moment)
        found = found.select_related("article", "slot").order_by("listed_at", "pk")
        page = paging.cut(request, found, query["size"], lambda s: [_ticks(s.listed_at), s.pk])
        return paging.Page([_summary(one) for one in page.results], page.next, page.cursor or start)


class Withdraw(Endpoint):
    @Call(
        "withdraw_summary",
        Summary,
        Ability.REVIEW,
        body=Withdrawal,
        errors=("not_found", "conflict"),
    )
    def post(self, request: Request, id: int, body: dict[str, Any]) -> dict[str, Any]:
        """Withdraw a summary."""
        if (summary := models.Summary.objects.filter(pk=id).first()) is None:
            raise ApiError("not_found", "No summary has this id.")
        if not publishing.withdraw(summary, signed_in(request), body["reason"]):
            raise ApiError("conflict", "That text had been replaced or withdrawn already.")
        return _summary(models.Summary.objects.get(pk=id))


def _ticks(moment: datetime) -> int:
    return (moment - _EPOCH) // _TICK


def _summary(summary: Any) -> dict[str, Any]:
    state = "withdrawn" if summary.withdrawn_at else "held" if summary.hold else "published"
    return {
        "id": summary.pk,
        "article": summary.article.key,
        "slot": summary.slot.name,
        "state": state,
        "text": summary.text if state == "published" else None,
        "stale": summary.stale_at is not None,
        "published_at": summary.published_at,
        "modified_at": summary.changed_at,
    }
