"""Pages by cursor. A cursor names the last row given, so rows that come or go shift nothing."""

import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

from django.db.models import QuerySet
from django.http import HttpRequest
from rest_framework import serializers

from editorapp.api import limits
from editorapp.api.errors import invalid
from editorapp.api.shapes import Input, Output


class PageQuery(Input):
    cursor = serializers.CharField(required=False, help_text="Where an earlier page ended.")
    size = serializers.IntegerField(
        min_value=1,
        max_value=limits.MAX_PAGE_SIZE,
        default=limits.USUAL_PAGE,
        help_text="The most results on a page.",
    )


class NextPage(serializers.URLField):
    def __init__(self) -> None:
        super().__init__(allow_null=True, help_text="The next page's address, or null on the last.")


@dataclass
class Page:
    results: list[Any]
    next: str | None
    cursor: str = ""


@cache
def page_of(row: type[Output]) -> type[Output]:
    fields = {"results": row(many=True), "next": NextPage()}
    return cast("type[Output]", type(f"{row.__name__}Page", (Output,), fields))


def narrowed(rows: QuerySet[Any, Any], query: dict[str, Any], **paths: str) -> QuerySet[Any, Any]:
    """By each parameter that was given, and its lookup in `paths`."""
    return rows.filter(**{path: query[name] for name, path in paths.items() if name in query})


def newest_first(
    request: HttpRequest, rows: QuerySet[Any, Any], query: dict[str, Any], by: str = "pk"
) -> Page:
    """`by` is a whole number that no two rows share, and that never changes."""
    if "cursor" in query:
        [last] = place_in(query["cursor"], 1)
        rows = rows.filter(**{f"{by}__lt": last})
    return cut(request, rows.order_by(f"-{by}"), query["size"], lambda row: [getattr(row, by)])


def cut(
    request: HttpRequest, rows: QuerySet[Any, Any], size: int, place: Callable[[Any], list[int]]
) -> Page:
    found = list(rows[: size + 1])
    page = Page(found[:size], None)
    if found:
        page.cursor = cursor_at(*place(page.results[-1]))
    if found[size:]:
        query = request.GET.copy()
        query["cursor"] = page.cursor
        page.next = request.build_absolute_uri(f"?{query.urlencode()}")
    return page


def cursor_at(*place: int) -> str:
    return urlsafe_b64encode(struct.pack(f">{len(place)}q", *place)).decode().rstrip("=")


def place_in(cursor: str, numbers: int) -> tuple[int, ...]:
    try:
        return struct.unpack(f">{numbers}q", urlsafe_b64decode(f"{cursor}=="))
    except (ValueError, struct.error):
        raise bad_cursor() from None


def bad_cursor() -> Exception:
    return invalid({"cursor": "This list gave no such cursor. Send one exactly as it came."})
