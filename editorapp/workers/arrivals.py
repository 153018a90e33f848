"""The beat's threads for uploads and polled feeds.

They are not Celery tasks: a worker does one thing at a time, so they would wait behind a retraining
or a backlog of drafts, and help would wait behind them.
"""

import itertools
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic

from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models import QuerySet

from editorapp.sources import claims, importing, polling, uploads
from editorapp.sources.claims import LostClaimError, Row

_LOOK_SECONDS = 0.5
_LOOKS_PER_TIDYING = 120
_OUTAGE_SECONDS = 3
_POLLS_AT_ONCE = 8

logger = logging.getLogger(__name__)


@dataclass
class _Lane(Generic[Row]):
    """One kind of work, which never waits for a thread that another kind is using."""

    due: Callable[[], QuerySet[Row]]
    do: Callable[[Row], None]
    fail: Callable[[Row, str], None]
    width: int = 1
    threads: dict[int, threading.Thread] = field(default_factory=dict)

    def fill(self, worker: str) -> list[threading.Thread]:
        self.threads = {pk: thread for pk, thread in self.threads.items() if thread.is_alive()}
        started = []
        while len(self.threads) < self.width and (
            row := claims.claim(self.due(), worker, self.threads.keys())
        ):
            thread = threading.Thread(target=self._run, args=(row,), daemon=True)
            thread.start()
            self.threads[row.pk] = thread
            started.append(thread)
        return started

    def _run(self, row: Row) -> None:
        try:
            with suppress(LostClaimError):
                self._attempt(row)
        except (OperationalError, InterfaceError) as error:
            logger.warning("An import will be taken up again: %s", _first_line(error))
            time.sleep(_OUTAGE_SECONDS)
        finally:
            connection.close()

    def _attempt(self, row: Row) -> None:
        if row.attempts > claims.MAX_ATTEMPTS:
            self.fail(row, claims.STOPPED)
            return
        try:
            self.do(row)
        except (LostClaimError, OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("The %s %r failed", row._meta.verbose_name, str(row))
            self.fail(row, claims.CRASHED)


class Arrivals:
    def __init__(self, worker: str) -> None:
        self._worker = worker
        self._lanes = (
            _Lane(importing.to_preview, importing.preview, importing.fail),
            _Lane(importing.to_store, importing.store, importing.fail),
            _Lane(polling.due, polling.poll, polling.fail, _POLLS_AT_ONCE),
        )

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def look(self) -> list[threading.Thread]:
        """Starts what is due, and returns its threads."""
        return [thread for lane in self._lanes for thread in lane.fill(self._worker)]

    def _run(self) -> None:
        said = ""
        for look in itertools.count():
            try:
                self.look()
                if look % _LOOKS_PER_TIDYING == 0:
                    uploads.tidy()
                said = ""
            except Exception as error:  # As when the database is down, or not yet migrated.
                if _first_line(error) != said:
                    logger.warning("Imports must wait: %s", said := _first_line(error))
                with suppress(Error):
                    connection.close()
            time.sleep(_LOOK_SECONDS)


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0] or repr(error)
