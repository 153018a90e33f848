"""How much a caller may ask. docs/api.md states these."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from editorapp.api.errors import ApiError

CALLS_A_MINUTE = 1200
MAX_JSON_BYTES, MAX_FILE_BYTES = 4 * 2**20, 50 * 2**20
DEEPEST_JSON = 8
MAX_ARTICLES = 200
USUAL_PAGE, MAX_PAGE_SIZE = 100, 500


class Places:
    """Keeps slow calls from taking all of the server's threads."""

    def __init__(self, number: int, refusal: str) -> None:
        self._free, self._refusal = threading.BoundedSemaphore(number), refusal

    @contextmanager
    def take(self) -> Iterator[None]:
        if not self._free.acquire(blocking=False):
            raise ApiError("busy", self._refusal, retry_after=1)
        try:
            yield
        finally:
            self._free.release()


SUMMARIZING = Places(2, "Two texts are being drafted already. Send this one again in a moment.")
IMPORTING = Places(1, "Another file is being imported. Send this one again when that is done.")
