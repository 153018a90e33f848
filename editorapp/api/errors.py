"""The one shape of every error."""

import logging
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import JsonResponse
from rest_framework import exceptions

CODES = {
    "malformed": (400, "The request, its JSON or its file cannot be read."),
    "invalid": (400, "A field or parameter is wrong. `fields` says which."),
    "unauthenticated": (401, "The token is missing, unknown or revoked."),
    "forbidden": (403, "The account's roles do not allow it, or a study hides it."),
    "not_found": (404, "There is no such address or id."),
    "method_not_allowed": (405, "The address does not take this method."),
    "not_acceptable": (406, "`Accept` rules out what the call gives."),
    "conflict": (409, "The thing is not in a state for this."),
    "too_large": (413, "The body is over the limit."),
    "unsupported_media_type": (415, "The body is not of the type that the call takes."),
    "no_draft": (422, "The model can write nothing that fits."),
    "throttled": (429, "The token has made too many calls."),
    "busy": (429, "Too many slow calls of this kind are under way."),
    "server_error": (500, "A fault in Tanzaku."),
    "no_worker": (503, "No worker answered."),
    "no_model": (503, "No model is in use for the text's language."),
    "unavailable": (503, "The database does not answer."),
}
_MAX_FIELDS, _MAX_MESSAGE_LENGTH = 50, 1000  # A message may quote what was sent.

logger = logging.getLogger(__name__)


class ApiError(Exception):
    def __init__(
        self, code: str, detail: str, fields: dict[str, str] | None = None, retry_after: int = 0
    ) -> None:
        super().__init__(detail)
        self.code, self.detail, self.fields = code, detail, fields or {}
        self.retry_after = retry_after

    def response(self) -> JsonResponse:
        fields = list(self.fields.items())[:_MAX_FIELDS]
        content = {
            "code": self.code,
            "detail": _printable(self.detail),
            "fields": {_printable(name): _printable(message) for name, message in fields},
        }
        response = JsonResponse(
            content, status=CODES[self.code][0], json_dumps_params={"ensure_ascii": False}
        )
        if self.retry_after:
            response["Retry-After"] = self.retry_after
        if self.code == "unauthenticated":
            response["WWW-Authenticate"] = "Bearer"
        return response


def invalid(fields: dict[str, str]) -> ApiError:
    name, message = next(iter(fields.items()))
    return ApiError("invalid", f"{name}: {message}" if name else message, fields)


def explained(error: Exception) -> ApiError:
    """Logs what nobody expected, and tells the caller nothing of it."""
    if isinstance(error, ApiError):
        return error
    if isinstance(error, exceptions.ValidationError):
        return invalid(dict(_flattened(error.detail)))
    if isinstance(error, SuspiciousOperation):
        return ApiError("malformed", "The address has too many parameters, or a strange host.")
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("The database does not answer: %s", str(error).partition("\n")[0])
        return ApiError("unavailable", "The database does not answer. Try again.", retry_after=5)
    logger.error("A call to the API failed", exc_info=error)
    return ApiError("server_error", "Something went wrong on the server. Its log has the cause.")


def _flattened(detail: Any, *path: str) -> Iterator[tuple[str, str]]:
    """DRF's nested messages, by paths such as `3.body`."""
    if isinstance(detail, list) and detail and isinstance(detail[0], str):
        yield ".".join(path), " ".join(detail)
        return
    for name, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        yield from _flattened(inner, *path, *([] if name == "non_field_errors" else [str(name)]))


def _printable(text: str) -> str:
    return text[:_MAX_MESSAGE_LENGTH].encode(errors="backslashreplace").decode()
