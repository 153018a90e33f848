"""Parsers that keep a request's body within the limits."""

from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.utils import json

from editorapp.api import limits
from editorapp.api.errors import ApiError


class StrictJSONParser(BaseParser):
    """Parses JSON of a limited depth. Unlike `JSONParser`, it takes only UTF-8."""

    media_type = "application/json"

    def check_headers(self, request: Request) -> None:
        """Refuse a body before it is read. DRF would pass an empty one without parsing it."""
        if request.content_type.partition(";")[0].strip().lower() != self.media_type:
            problem = f"Send JSON, with `Content-Type: {self.media_type}`."
            raise ApiError("unsupported_media_type", problem)
        _check_length(request, limits.MAX_JSON_BYTES, "JSON")

    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        too_deep = ParseError(f"The body is nested more than {limits.MAX_JSON_DEPTH} deep.")
        try:
            data = json.loads(stream.read().decode("utf-8-sig"))
        except ValueError as error:
            raise ParseError(f"The body is not JSON in UTF-8: {error}") from None
        except RecursionError:
            raise too_deep from None
        if _is_deeper(data, limits.MAX_JSON_DEPTH):
            raise too_deep
        return data


class FileParser(BaseParser):
    """Returns the body's bytes, whatever type they are said to have."""

    media_type = "*/*"

    def check_headers(self, request: Request) -> None:
        if request.content_type.lower().startswith("multipart/"):
            problem = "Send the file itself as the body, not a form that holds it."
            raise ApiError("unsupported_media_type", problem)
        _check_length(request, limits.MAX_FILE_BYTES, "the file")

    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        return stream.read()


def _check_length(request: Request, limit: int, expected: str) -> None:
    # The server has received the body by now, so its length is known even if it came in chunks.
    length = int(request.META.get("CONTENT_LENGTH") or 0)
    if length <= 0:
        raise ParseError(f"The body is empty. Send {expected} as the body.")
    if length > limit:
        problem = f"The body has {length:,} bytes, and the limit is {limit:,}. Send it in parts."
        raise ApiError("too_large", problem)


def _is_deeper(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(child, depth - 1) for child in children)
