"""The OpenAPI document: what drf-spectacular cannot tell from the views by itself."""

import threading
from collections import defaultdict
from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from rest_framework.serializers import CharField

from editorapp.api import limits
from editorapp.api.errors import CODES
from editorapp.api.permissions import roles_with
from editorapp.api.serializers import ErrorSerializer

_INTRODUCTION = f"""\
Send a token with each call, as `Authorization: Bearer …`. It acts as an account, with that \
account's roles. An admin makes one under Settings → API tokens.

A list gives `results`, newest first unless it says otherwise, and in `next` the address of the \
following page. Times are RFC 3339, with a zone. An unknown field or parameter is refused. Later \
releases may add fields and values to responses, so ignore those that you do not know.

A token may make {limits.MAX_CALLS_PER_MINUTE:,} calls a minute. A body may have \
{limits.MAX_JSON_BYTES >> 20} MiB of JSON, or a file of {limits.MAX_FILE_BYTES >> 20} MiB. After a \
429 or a 503, wait for the seconds in `Retry-After`."""
_lock = threading.Lock()  # drf-spectacular keeps state in its modules.


class ApiSchema(AutoSchema):
    """Describes a `BaseView`. A docstring's first paragraph is the operation's summary."""

    view: Any

    def get_summary(self) -> str:
        return super().get_description().partition("\n\n")[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        _, *paragraphs = super().get_description().split("\n\n")
        ability = self.view.get_required_ability()
        paragraphs.append(f"For {roles_with(ability)}.")
        return "\n\n".join(paragraph.replace("\n", " ") for paragraph in paragraphs)

    def get_override_parameters(self) -> list[Any]:
        query = self.view.get_query_serializer_class()()
        return [query] if query.fields else []

    def get_paginated_name(self, serializer_name: str) -> str:
        return f"{serializer_name}Page"

    def resolve_serializer(self, serializer: Any, direction: Any, *args: Any) -> Any:
        component = super().resolve_serializer(serializer, direction, *args)
        if direction == "request":
            component.schema["additionalProperties"] = False
            for name, field in serializer.fields.items():
                if isinstance(field, CharField) and not field.allow_blank:
                    component.schema["properties"][name]["minLength"] = 1
        return component

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation: Any = super().get_operation(*args, **kwargs)
        codes = {"malformed", "invalid", "unauthenticated", "forbidden", "not_acceptable"}
        codes |= {"throttled", "server_error", "unavailable", *self.view.error_codes}
        if "{id}" in self.path:
            codes.add("not_found")
        if body := operation.get("requestBody"):
            codes |= {"too_large", "unsupported_media_type"}
            body["required"] = True
            # A call that takes a list also takes one item by itself.
            if max_items := getattr(self.get_request_serializer(), "max_length", None):
                content = body["content"]["application/json"]
                array = content["schema"] | {"maxItems": max_items}
                content["schema"] = {"oneOf": [array["items"], array]}
        for success in operation["responses"].values():
            success["description"] = "Done."
        operation["responses"] |= self._error_responses(codes)
        return operation

    def _error_responses(self, codes: set[str]) -> dict[str, Any]:
        meanings = defaultdict(list)
        for code, (status, meaning) in CODES.items():
            if code in codes:
                meanings[str(status)].append(f"`{code}`: {meaning}")
        error = self.resolve_serializer(ErrorSerializer, "response")
        content = {"application/json": {"schema": error.ref}}
        responses = {
            status: {"content": content, "description": " ".join(sentences)}
            for status, sentences in meanings.items()
        }
        retry_after = {"Retry-After": {"schema": {"type": "integer"}}}
        responses["429"]["headers"] = responses["503"]["headers"] = retry_after
        return responses


def public_endpoints(endpoints: list[Any]) -> list[Any]:
    """Leave the desk's own calls out of the document."""
    return [(path, *rest) for path, *rest in endpoints if path.startswith("/api/")]


@cache
def document() -> dict[str, Any]:
    with _lock:
        schema: dict[str, Any] = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    schema["info"]["description"] = _INTRODUCTION
    return schema
