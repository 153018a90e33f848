"""The models that a worker has in memory. It imports torch, so it is for workers only."""

import logging
import time
from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING, NamedTuple, cast

import psutil

from editorapp.drafting import bases, orders
from editorapp.drafting.models import ModelVersion, Slot
from editorapp.drafting.reasons import BASE_UNAVAILABLE
from editorapp.drafting.versions import NoModelError, current_version_id, files_of, mark_damaged
from summarizer.corpus import Article
from summarizer.decoding.drafter import Drafter
from summarizer.device import free_memory
from summarizer.errors import InputError
from summarizer.models.folder import PRETRAINED, SERVED, ModelFiles
from summarizer.models.pretrained import BaseUnavailableError, PretrainedBase
from summarizer.models.served import ServerSettings
from summarizer.text.language import Language

if TYPE_CHECKING:
    from editorapp.drafting.served import ServedModel

_MAX_FALLBACKS = 10
_MAX_MODELS = 6
_MEMORY_SHARE = 0.2
"""Of the machine's memory, for one worker's bases. A larger base is held without any other."""
_RETRY_SECONDS = 300
_TRIAL_ARTICLES = {
    Language.JAPANESE: Article("", "汐見市で12日、新しい図書館が開館した。"),
    Language.ENGLISH: Article("", "A new library opened in Shiomi on Monday."),
}

logger = logging.getLogger(__name__)


class _Loaded(NamedTuple):
    drafter: Drafter
    base_size: int


class DrafterCache:
    """Loads models by id, and drops the least recently used to make room.

    A server's drafter keeps held articles back, and no other model stands in for it.
    """

    def __init__(self) -> None:
        self.unavailable: dict[int, BaseUnavailableError] = {}
        self._retry_at: dict[int, float] = {}
        self._loaded: dict[int, _Loaded] = {}

    def __call__(self, version_id: int) -> Drafter:
        is_held = version_id in self._loaded
        loaded = self._loaded.pop(version_id) if is_held else self._load(version_id)
        self._loaded[version_id] = loaded  # Last, as the most recently used.
        return loaded.drafter

    def cache_clear(self) -> None:
        self.unavailable.clear()
        self._retry_at.clear()
        self._loaded.clear()

    def retry_unavailable(self) -> None:
        """Try again the bases that are due, and forget those that nothing waits for."""
        for version_id in [pk for pk in self.unavailable if self._is_due(pk)]:
            del self.unavailable[version_id]
            failed = orders.failed_jobs().filter(recipe__model_version=version_id)
            if ModelVersion.objects.in_use().filter(pk=version_id).exists() or failed.exists():
                with suppress(InputError):
                    self(version_id)

    def _is_due(self, version_id: int) -> bool:
        return time.monotonic() >= self._retry_at.get(version_id, 0)

    def _load(self, version_id: int) -> _Loaded:
        if not self._is_due(version_id):
            raise BaseUnavailableError(*self.unavailable[version_id].args)
        try:
            loaded = self._load_files(version_id, files_of(version_id))
        except BaseUnavailableError as error:
            self.unavailable[version_id] = BaseUnavailableError(*error.args)  # Without its frames.
            if not isinstance(error, bases.StillDownloadingError):
                logger.warning("A model cannot be used on this machine: %s", error)
                self._retry_at[version_id] = time.monotonic() + _RETRY_SECONDS
            raise
        except InputError as error:
            mark_damaged(version_id, str(error))
            raise
        self.unavailable.pop(version_id, None)
        if loaded.base_size:
            orders.retry(orders.failed_jobs().filter(error=BASE_UNAVAILABLE))
            bases.base_loaded.send(None, version_id=version_id)
        return loaded

    def _load_files(self, version_id: int, files: ModelFiles) -> _Loaded:
        size = 0
        if files.kind == PRETRAINED:
            size = bases.weights_size(bases.local_folder(PretrainedBase.of(files)))
            self._make_room(size)
        if len(self._loaded) >= _MAX_MODELS:
            del self._loaded[next(iter(self._loaded))]
        if files.kind == SERVED:
            from editorapp.drafting.served import ServedModel  # openai loads slowly.

            return _Loaded(Drafter(ServedModel(version_id, ServerSettings.of(files))), 0)
        return _Loaded(_load_local(files), size)

    def _make_room(self, size: int) -> None:
        for version_id in [pk for pk, held in self._loaded.items() if held.base_size]:
            memory = psutil.virtual_memory()
            total = size + sum(held.base_size for held in self._loaded.values())
            if total <= _MEMORY_SHARE * memory.total and size <= memory.available:
                break
            del self._loaded[version_id]
            free_memory()
        bases.require_memory(size)


drafter_for = DrafterCache()


class ChosenModel(NamedTuple):
    version_id: int
    stands_in_for: int | None = None
    """The slot's own model, if this machine cannot use its base."""


def load_model(language: str, slot_id: int | None = None) -> ChosenModel:
    """Load the slot's model, or else the language's default. Raise `NoModelError` without one.

    A damaged model gives way for good. One whose base is unavailable does so only for now.
    """
    assigned = Slot.objects.filter(pk=slot_id or 0).values_list("model_version", flat=True)
    unavailable_id = None
    for _ in range(_MAX_FALLBACKS):
        try:
            version_id = (not unavailable_id and assigned.first()) or current_version_id(language)
        except NoModelError:
            if unavailable_id:
                break
            raise
        try:
            drafter_for(version_id)
        except BaseUnavailableError:
            if unavailable_id:
                break
            unavailable_id = version_id
        except InputError:
            continue
        else:
            return ChosenModel(version_id, unavailable_id)
    if unavailable_id:
        raise NoModelError(BASE_UNAVAILABLE)
    return ChosenModel(current_version_id(language))


def stand_in_id(language: str) -> int | None:
    """Return the model that stands in for a server: the default, unless that is a server too."""
    with suppress(NoModelError):
        if not drafter_for(version_id := load_model(language).version_id).is_remote:
            return version_id
    return None


def served_for_job(version_id: int, local_id: int | None, seconds: float = inf) -> "ServedModel":
    """Return a server's backend for one job, which waits for it no longer than `seconds`."""
    local = drafter_for(local_id).backend if local_id else None
    return cast("ServedModel", drafter_for(version_id).backend).for_job(local, seconds)


def prove(files: ModelFiles) -> None:
    """Load a model and have it draft once, so that one that cannot run here is never offered."""
    if files.kind == SERVED:
        ServerSettings.of(files)
        return
    if files.kind == PRETRAINED:
        bases.require_memory(bases.weights_size(PretrainedBase.of(files).folder()))
    next(_load_local(files).draft([_TRIAL_ARTICLES[files.language]], 17))


def _load_local(files: ModelFiles) -> Drafter:
    if files.kind == SERVED:  # The library's own backend knows nothing of embargoes.
        raise TypeError("A model server is reached only through ServedModel.")
    return Drafter.load(files)
