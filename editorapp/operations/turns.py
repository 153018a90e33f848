"""The desk's short calls take turns in each server process.

They need little but the processor. Side by side, they would hand the GIL back and forth at every
query, each time waiting to be scheduled, while one of them has the database's write lock.
"""

import re
import threading
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import connection

_SHORT = re.compile(r"/desk/(next/|\d+/(\w+/)?)(?<!/help/)(?<!/meaning/)")
"""Not the calls that wait for a worker."""
_PATIENCE_SECONDS = 0.5
"""After this a call goes ahead anyway, so that one which hangs does not stop the others."""


def in_turns(application: WSGIApplication) -> WSGIApplication:
    # With PostgreSQL, a second call has the processor while the first waits for an answer.
    turn = threading.Semaphore(2 if connection.vendor == "postgresql" else 1)

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_short = _SHORT.fullmatch(environ["PATH_INFO"])
        has_turn = is_short and turn.acquire(timeout=_PATIENCE_SECONDS)
        try:
            return application(environ, start_response)
        finally:
            if has_turn:
                turn.release()

    return serve
