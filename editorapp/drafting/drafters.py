"""The models that a worker has in memory. It imports torch, so it is for workers only."""

from contextlib import suppress
from functools import lru_cache

from editorapp.drafting.versions import current_version_id, files_of, mark_damaged
from summarizer.decoding.drafter import Drafter
from summarizer.errors import InputError

_MAX_FALLBACKS = 10


@lru_cache(maxsize=3)  # One for each language, and a study's.
def drafter_for(version_id: int) -> Drafter:
    try:
        return Drafter.load(files_of(version_id))
    except InputError as error:
        mark_damaged(version_id, str(error))
        raise


def loadable_version_id(language: str) -> int:
    """Load the current model and return its id. A damaged one gives way to the one before it."""
    for _ in range(_MAX_FALLBACKS):
        version_id = current_version_id(language)
        with suppress(InputError):
            drafter_for(version_id)
            return version_id
    return current_version_id(language)
