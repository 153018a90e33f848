"""Getting the verifier into a worker's memory, and saying how far that has got."""

import logging
import sys
import threading
import time
from typing import TYPE_CHECKING, Any, NamedTuple

from django.conf import settings
from django.db import DatabaseError
from django.utils.translation import gettext_lazy as _

from editorapp.core.reasons import Reason, in_every_language
from editorapp.drafting import verifiers
from editorapp.drafting.bases import require_memory
from editorapp.jobs.running import is_stopping
from summarizer.errors import InputError
from summarizer.verifier.adapter import Adapter, read_adapter
from summarizer.verifier.base import base_folder

if TYPE_CHECKING:
    from summarizer.verifier.verifier import Verifier

_MIN_FREE_BYTES = 1_200_000_000
_RETRY_SECONDS = 300
_CACHED_ARTICLES = 12
"""How many of the articles that editors have open stay encoded."""
_MIN_BYTES_FOR_PROGRESS = 50_000_000

logger = logging.getLogger(__name__)


class LoadedVerifier(NamedTuple):
    for_editors: "Verifier"
    for_drafts: "Verifier"


class VerifierLoader:
    def __init__(self) -> None:
        self.verifier_id: int | None = None
        self._percent: int | None = None
        self._fault: Reason = ""
        self._next_attempt = 0.0
        self._loaded: dict[int, LoadedVerifier] = {}
        self._loading = threading.Lock()

    def report(self) -> dict[str, Any]:
        """Return the `details` of the worker's heartbeat."""
        return {"verifier_id": self.verifier_id, "downloaded": self._percent, "fault": self._fault}

    def ready(self) -> int | None:
        """Return the id of the settings' verifier, loading it unless that has just failed."""
        if self.verifier_id or time.monotonic() < self._next_attempt:
            return self.verifier_id
        try:
            self._load()
        except DatabaseError:
            raise
        except Exception as error:  # Whatever it is, drafting goes on, and Status tells of it.
            fault = error if isinstance(error, InputError) else repr(error)
            self._fault = in_every_language(fault)
            self._next_attempt = time.monotonic() + _RETRY_SECONDS
            if not is_stopping():
                logger.warning("The verifier is not in use: %s", fault)
        finally:
            self._percent = None
        return self.verifier_id

    def get(self, pinned_id: int | None) -> LoadedVerifier:
        """Return the verifier that a study has pinned, or else our own. One of each is kept."""
        verifier_id = pinned_id or self.verifier_id
        assert verifier_id is not None  # No work is claimed before our own is ready.
        if loaded := self._loaded.get(verifier_id):  # Even while another one is being loaded.
            return loaded
        with self._loading:
            if verifier_id not in self._loaded:
                for other_id in self._loaded.keys() - {self.verifier_id}:
                    del self._loaded[other_id]
                self._loaded[verifier_id] = _load_verifier(verifiers.adapter_of(verifier_id))
            return self._loaded[verifier_id]

    def _load(self) -> None:
        def show_progress(received: int, size: int) -> None:
            if is_stopping():
                raise InputError("The worker is stopping.")
            if size > _MIN_BYTES_FOR_PROGRESS:
                percent = 100 * received // size
                if self._percent is None or percent // 10 > self._percent // 10:
                    _print_status(
                        f"Downloading the verifier's base ({size / 1e9:.1f} GB): {percent}%"
                    )
                self._percent = percent
                self._fault = ""

        if settings.TANZAKU_VERIFIER is None:
            raise InputError(_("TANZAKU_VERIFIER is off for this worker."))
        adapter = read_adapter(settings.TANZAKU_VERIFIER)
        require_memory(_MIN_FREE_BYTES)  # Before a gigabyte is fetched for nothing.
        base_folder(adapter.manifest.base, settings.TANZAKU_VERIFIER_BASE, show_progress)
        self._percent = None
        loaded = _load_verifier(adapter)
        verifier_id = verifiers.store(adapter)
        self._loaded = {verifier_id: loaded}
        self.verifier_id = verifier_id
        self._fault = ""
        _print_status("The verifier is ready: drafts are now verified, and meaning is checked.")


def _load_verifier(adapter: Adapter) -> LoadedVerifier:
    require_memory(_MIN_FREE_BYTES)
    from summarizer.verifier.verifier import Verifier

    verifier = Verifier.load(adapter, settings.TANZAKU_VERIFIER_BASE)
    return LoadedVerifier(verifier.with_own_cache(_CACHED_ARTICLES), verifier)


def _print_status(line: str) -> None:
    print(line, file=sys.__stderr__, flush=True)  # Celery sends `sys.stderr` to the log.


loader = VerifierLoader()
