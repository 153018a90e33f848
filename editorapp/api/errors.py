"""The exception handler, which gives every error the same shape."""

import logging
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import JsonResponse
from rest_framework.exceptions import APIException, ParseError, ValidationError

from editorapp.core.database import OUTAGE_ERRORS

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
_RENAMED_DRF_CODES = {
    "parse_error": "malformed",
    "authentication_failed": "unauthenticated",
    "permission_denied": "forbidden",
}
_MAX_FIELDS = 50
_MAX_MESSAGE_LENGTH = 1000  # A message may quote what was sent.

logger = logging.getLogger(__name__)


class ApiError(APIException):
    """An error with one of `CODES`. `wait` is the number of seconds for `Retry-After`."""

    def __init__(self, code: str, detail: str, wait: int = 0) -> None:
        super().__init__(detail, code)
        self.status_code, _ = CODES[code]
        self.default_code = code
        self.wait = wait


def exception_handler(exception: Exception, context: Any = None) -> JsonResponse:
    """Return the response to an exception. Django's views under /api/ use it too."""
    error = _as_api_exception(exception)
    detail = str(error.detail)
    fields = []
    if isinstance(error, ValidationError):
        fields = list(_flatten(error.detail))[:_MAX_FIELDS]
        path, message = fields[0]
        detail = f"{path}: {message}" if path else message
    content = {
        "code": _RENAMED_DRF_CODES.get(error.default_code, error.default_code),
        "detail": _printable(detail),
        "fields": {_printable(path): _printable(message) for path, message in fields},
    }
    response = JsonResponse(
        content, status=error.status_code, json_dumps_params={"ensure_ascii": False}
    )
    if wait := getattr(error, "wait", None):
        response["Retry-After"] = wait
    if challenge := getattr(error, "auth_header", None):
        response["WWW-Authenticate"] = challenge
    return response


def _as_api_exception(error: Exception) -> APIException:
    """Return what the caller may be told. The cause of a fault goes only to the log."""
    if isinstance(error, APIException):
        return error
    if isinstance(error, SuspiciousOperation):
        return ParseError("The address has too many parameters, or a strange host.")
    if isinstance(error, OUTAGE_ERRORS):
        logger.warning("The database does not answer: %s", str(error).partition("\n")[0])
        return ApiError("unavailable", "The database does not answer. Try again.", wait=5)
    logger.error("A call to the API failed", exc_info=error)
    return ApiError("server_error", "Something went wrong on the server. Its log has the cause.")


def _flatten(detail: Any, *path: str) -> Iterator[tuple[str, str]]:
    """Yield each of DRF's nested messages with its path, such as `3.body`."""
    if isinstance(detail, list) and detail and isinstance(detail[0], str):
        yield ".".join(path), " ".join(detail)
        return
    for name, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        inner_path = path if name == "non_field_errors" else (*path, str(name))
        yield from _flatten(inner, *inner_path)


def _printable(text: str) -> str:
    return text[:_MAX_MESSAGE_LENGTH].encode(errors="backslashreplace").decode()
