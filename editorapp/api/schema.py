"""The OpenAPI document, written from each `Call`. Only the request for it imports this."""

import inspect
import threading
from collections import defaultdict
from functools import cache
from typing import Any

from drf_spectacular.generators import EndpointEnumerator, SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import serializers

from editorapp.api import limits
from editorapp.api.bodies import JSON
from editorapp.api.endpoint import Call, Endpoint, roles_with
from editorapp.api.errors import CODES
from editorapp.api.shapes import Input, Output

_INTRODUCTION = f"""\
Send a token with each call, as `Authorization: Bearer …`. It acts as an account, with that \
account's roles. An admin makes one under Settings → API tokens.

A list gives `results`, newest first unless it says otherwise, and in `next` the address of the \
following page. Times are RFC 3339, with a zone. An unknown field or parameter is refused. Later \
releases may add fields and values to responses, so ignore those that you do not know.

A token may make {limits.CALLS_A_MINUTE:,} calls a minute. A body may have \
{limits.MAX_JSON_BYTES >> 20} MiB of JSON, or a file of {limits.MAX_FILE_BYTES >> 20} MiB. After a \
429 or a 503, wait for the seconds in `Retry-After`."""
_OF_ANY_CALL = (
    *("malformed", "invalid", "unauthenticated", "forbidden", "not_acceptable", "throttled"),
    *("server_error", "unavailable"),
)
_OF_A_BODY = ("too_large", "unsupported_media_type")
_writing = threading.Lock()  # The library keeps state in its modules.


class Error(Output):
    code = serializers.ChoiceField(list(CODES), help_text="For programs.")
    detail = serializers.CharField(help_text="For people. Its wording may change.")
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.CharField(),
        help_text="What is wrong, by field or parameter. `2.body` is that of a list's third item.",
    )


class _Operation(AutoSchema):
    @property
    def _handler(self) -> Any:
        return getattr(self.view, self.method.lower())

    @property
    def _call(self) -> Call:
        call: Call = self._handler.call
        return call

    @property
    def _paragraphs(self) -> list[str]:
        parts = inspect.cleandoc(self._handler.__doc__).split("\n\n")
        return [" ".join(part.split()) for part in parts]

    def get_operation_id(self) -> str:
        return self._call.name

    def get_summary(self) -> str:
        return self._paragraphs[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        needs = self._call.needs
        who = f"For {roles_with(needs)}." if needs else "For any account."
        return "\n\n".join([*self._paragraphs[1:], who])

    def get_auth(self) -> list[Any]:
        return [{"token": []}]

    def get_override_parameters(self) -> list[Any]:
        own = inspect.signature(self._handler).parameters.get("id")
        path = [OpenApiParameter("id", own.annotation, "path")] if own else []
        wait = OpenApiParameter("Retry-After", int, "header", response=[429, 503])
        return [*path, *([] if self._call.query is Input else [self._call.query]), wait]

    def get_request_serializer(self) -> Any:
        body = self._call.body
        if body is bytes:
            return {"application/octet-stream": OpenApiTypes.BINARY}
        return {JSON: body} if body else None

    def get_response_serializers(self) -> Any:
        call, meanings = self._call, defaultdict(list)
        for code, (status, meaning) in CODES.items():
            if code in (*_OF_ANY_CALL, *call.errors, *(_OF_A_BODY if call.body else ())):
                meanings[status].append(f"`{code}`: {meaning}")
        gives = OpenApiTypes.BINARY if isinstance(call.gives, str) else call.gives
        return {(200, call.media_type): OpenApiResponse(gives, "Done.")} | {
            (status, JSON): OpenApiResponse(Error, " ".join(sentences))
            for status, sentences in meanings.items()
        }

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation: Any = super().get_operation(*args, **kwargs)
        if body := operation.get("requestBody"):
            body["required"] = True
        if most := self._call.most:
            one = body["content"][JSON]["schema"]
            many = {"type": "array", "items": one, "maxItems": most}
            body["content"][JSON]["schema"] = {"oneOf": [one, many]}
        return operation

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        shape = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        if isinstance(serializer, Input):
            shape["additionalProperties"] = False
            for name, field in serializer.fields.items():
                if isinstance(field, serializers.CharField) and not field.allow_blank:
                    shape["properties"][name]["minLength"] = 1
        return shape


class _PublicEndpoints(EndpointEnumerator):
    def should_include_endpoint(self, path: str, callback: Any) -> bool:
        return issubclass(getattr(callback, "cls", object), Endpoint)


class _Generator(SchemaGenerator):
    endpoint_inspector_cls = _PublicEndpoints

    def create_view(self, callback: Any, method: str, request: Any = None) -> Any:
        """As DRF's default, the class would be imported whenever the server starts."""
        view = super().create_view(callback, method, request)  # type: ignore[no-untyped-call]
        view.schema = _Operation()
        return view


@cache
def document() -> dict[str, Any]:
    with _writing:
        found: dict[str, Any] = _Generator().get_schema(public=True)  # type: ignore[no-untyped-call]
    found["info"]["description"] = _INTRODUCTION
    return found
