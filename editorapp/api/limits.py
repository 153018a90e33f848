"""How much a caller may ask. docs/api.md states these."""

import threading
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from rest_framework.throttling import SimpleRateThrottle

from editorapp.api.errors import ApiError

MAX_CALLS_PER_MINUTE = 1200
MAX_JSON_BYTES = 4 * 2**20
MAX_FILE_BYTES = 50 * 2**20
MAX_JSON_DEPTH = 8
MAX_ARTICLES = 200
MAX_PAGE_SIZE = 500


class TokenRateThrottle(SimpleRateThrottle):
    cache = LocMemCache("api-rates", {})
    rate = f"{MAX_CALLS_PER_MINUTE}/minute"

    def get_cache_key(self, request: Any, view: Any) -> str:
        return str(request.auth.digest)


class ConcurrencyLimit:
    """A context manager that keeps slow calls from taking all of the server's threads."""

    def __init__(self, max_calls: int, message: str) -> None:
        self._semaphore = threading.BoundedSemaphore(max_calls)
        self._message = message

    def __enter__(self) -> None:
        if not self._semaphore.acquire(blocking=False):
            raise ApiError("busy", self._message, wait=1)

    def __exit__(self, *exc_info: object) -> None:
        self._semaphore.release()


SUMMARIZING = ConcurrencyLimit(
    2, "Two texts are being drafted already. Send this one again in a moment."
)
IMPORTING = ConcurrencyLimit(
    1, "Another file is being imported. Send this one again when that is done."
)
