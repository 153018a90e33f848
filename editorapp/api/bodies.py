"""Reading a request's body, within the limits."""

import json
from typing import Any, NoReturn

from django.http import HttpRequest

from editorapp.api import limits
from editorapp.api.errors import ApiError

JSON = "application/json"


def file_body(request: HttpRequest) -> bytes:
    if (request.content_type or "").startswith("multipart/"):
        problem = "Send the file itself as the body, not a form that holds it."
        raise ApiError("unsupported_media_type", problem)
    if not (data := _read(request, limits.MAX_FILE_BYTES)):
        raise ApiError("malformed", "The body is empty. Send the file as the body.")
    return data


def json_body(request: HttpRequest) -> Any:
    if request.content_type != JSON:
        raise ApiError("unsupported_media_type", f"Send JSON, with `Content-Type: {JSON}`.")
    try:
        text = _read(request, limits.MAX_JSON_BYTES).decode("utf-8-sig")
        data = json.loads(text, parse_constant=_refuse)
    except ValueError as error:
        raise ApiError("malformed", f"The body is not JSON in UTF-8: {error}") from None
    except RecursionError:
        raise _too_deep() from None
    level = [data]
    for _ in range(limits.DEEPEST_JSON):
        level = [inner for outer in level for inner in _contents(outer)]
    if any(isinstance(value, dict | list) for value in level):
        raise _too_deep()
    return data


def _read(request: HttpRequest, most: int) -> bytes:
    """The server has received it by now, so its length is known even if it came in chunks."""
    length = int(request.META.get("CONTENT_LENGTH") or 0)
    if length > most:
        problem = f"The body has {length:,} bytes, and the limit is {most:,}. Send it in parts."
        raise ApiError("too_large", problem)
    return request.read(most)


def _contents(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number.")


def _too_deep() -> ApiError:
    return ApiError("malformed", f"The body is nested more than {limits.DEEPEST_JSON} deep.")
