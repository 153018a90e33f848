"""Pages by cursor. A cursor names the last row given, so rows that come or go shift nothing.

Callers keep their cursors, and DRF's `CursorPagination` can neither read those nor give one on the
last page.
"""

import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from rest_framework.exceptions import ValidationError
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response

_EPOCH = datetime.fromtimestamp(0, UTC)
_MICROSECOND = timedelta(microseconds=1)
_BAD_CURSOR = {"cursor": ["This list gave no such cursor. Send one exactly as it came."]}


class NewestFirstPagination(BasePagination):
    column = "pk"
    """A whole number that no two rows share, and that never changes."""

    def rows_after_cursor(self, queryset: QuerySet[Any], query: dict[str, Any]) -> QuerySet[Any]:
        if "cursor" in query:
            [last] = decode_cursor(query["cursor"], length=1)
            queryset = queryset.filter(**{f"{self.column}__lt": last})
        return queryset.order_by(f"-{self.column}")

    def cursor_at(self, row: Any) -> str:
        return encode_cursor(getattr(row, self.column))

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        size = view.query["size"]
        rows = list(self.rows_after_cursor(queryset, view.query)[: size + 1])
        page = rows[:size]
        if page:
            self.cursor = self.cursor_at(page[-1])
        self.next_link = None
        if len(rows) > size:
            parameters = request.query_params.copy()
            parameters["cursor"] = self.cursor
            self.next_link = request.build_absolute_uri(f"?{parameters.urlencode()}")
        return page

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next_link})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        description = "The next page's address, or null on the last."
        link = {"type": ["string", "null"], "format": "uri", "description": description}
        properties = {"results": schema, "next": link}
        return {"type": "object", "properties": properties, "required": ["next", "results"]}


class ChangesPagination(NewestFirstPagination):
    """Lists the oldest change first. Every page has a `cursor`, from which to poll for more."""

    column = "listed_at"
    """A time, which `publishing.changes` keeps later than any that a caller has been given."""

    def rows_after_cursor(self, queryset: QuerySet[Any], query: dict[str, Any]) -> QuerySet[Any]:
        since = query.get("since", _EPOCH)
        self.cursor = query.get("cursor") or encode_cursor((since - _EPOCH) // _MICROSECOND, 0)
        microseconds, pk = decode_cursor(self.cursor, length=2)
        try:
            time = _EPOCH + microseconds * _MICROSECOND
        except OverflowError:
            raise ValidationError(_BAD_CURSOR) from None
        not_earlier = Q(**{f"{self.column}__gte": time})
        not_given = Q(**{f"{self.column}__gt": time}) | Q(pk__gt=pk)
        return queryset.filter(not_earlier, not_given).order_by(self.column, "pk")

    def cursor_at(self, row: Any) -> str:
        return encode_cursor((getattr(row, self.column) - _EPOCH) // _MICROSECOND, row.pk)

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next_link, "cursor": self.cursor})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        description = "Keep it, and send it with the next poll."
        page["properties"]["cursor"] = {"type": "string", "description": description}
        return page | {"required": sorted(page["properties"])}


def encode_cursor(*numbers: int) -> str:
    return urlsafe_b64encode(struct.pack(f">{len(numbers)}q", *numbers)).decode().rstrip("=")


def decode_cursor(cursor: str, length: int) -> tuple[int, ...]:
    try:
        return struct.unpack(f">{length}q", urlsafe_b64decode(f"{cursor}=="))
    except (ValueError, struct.error):
        raise ValidationError(_BAD_CURSOR) from None
