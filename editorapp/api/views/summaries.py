"""Published summaries, as a list of changes that a CMS can follow."""

from typing import Any, ClassVar

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from editorapp.api import queries, serializers
from editorapp.api.errors import ApiError
from editorapp.api.pagination import ChangesPagination
from editorapp.api.views.base import BaseView, validate
from editorapp.core.roles import Ability, signed_in
from editorapp.desk import publishing
from editorapp.desk.models import Summary


@extend_schema_view(get=extend_schema(operation_id="list_summaries"))
class SummaryList(BaseView, ListAPIView[Any]):
    """List summaries in the order of their last change, oldest first.

    Each article and slot is listed once, as it stands. It comes again after your `cursor` when it
    is corrected, goes stale, is withdrawn or held, its embargo passes, or its story's link or
    section changes. One that has been held from the start is not listed until it may go out.
    """

    queryset = Summary.objects.none()  # Keeps drf-spectacular from `get_queryset`, which writes.
    serializer_class = serializers.SummarySerializer
    query_serializer_class = queries.SummaryQuerySerializer
    pagination_class = ChangesPagination
    filter_lookups: ClassVar = {
        "article": "article__key",
        "slot": "slot__name",
        "since": "listed_at__gte",  # A change that committed late must not fall behind it.
    }

    def get_queryset(self) -> QuerySet[Summary]:
        return publishing.changes().select_related("article", "slot")


class SummaryWithdraw(BaseView):
    write_ability = Ability.REVIEW
    queryset = Summary.objects.all()
    serializer_class = serializers.WithdrawalSerializer
    not_found_message = "No summary has this id."
    error_codes = ("conflict",)

    @extend_schema(operation_id="withdraw_summary", responses=serializers.SummarySerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Withdraw a summary."""
        body = validate(self.get_serializer(data=request.data))
        if not publishing.withdraw(self.get_object(), signed_in(request), body["reason"]):
            raise ApiError("conflict", "That text had been replaced or withdrawn already.")
        return Response(serializers.SummarySerializer(self.get_object()).data)
