"""How fast an import may write. Writers take turns, so editors wait out each of its batches."""

import time
from collections.abc import Iterator, Sequence

from django.db import connection
from django.dispatch import Signal

from editorapp.articles.incoming import Incoming, Item

asking_for_room = Signal()
"""A receiver answers True if so many people are at work that an import must make room for them."""

_BATCH, _BATCH_IN_A_CROWD = 250, 40
_USUAL_CHARACTERS = 2000
_MAX_PAUSE_SECONDS = 1
_PAUSE_IN_A_CROWD = 4
"""Times as long as the batch took, its own wait for the lock included."""


def batches(items: Sequence[Item]) -> Iterator[list[Item]]:
    start = 0
    while start < len(items):
        is_crowded = len(items) > _BATCH_IN_A_CROWD and _is_crowded()
        batch = _batch(items, start, _BATCH_IN_A_CROWD if is_crowded else _BATCH)
        began = time.monotonic()
        yield batch
        start += len(batch)
        # Within a caller's transaction, a pause would only keep the lock for longer.
        if is_crowded and start < len(items) and not connection.in_atomic_block:
            time.sleep(min(_MAX_PAUSE_SECONDS, _PAUSE_IN_A_CROWD * (time.monotonic() - began)))


def _is_crowded() -> bool:
    return any(answer for _, answer in asking_for_room.send(None))


def _batch(items: Sequence[Item], start: int, most: int) -> list[Item]:
    """Fewer than `most`, if they are long."""
    batch, room = [], most * _USUAL_CHARACTERS
    for item in items[start : start + most]:
        batch.append(item)
        room -= len(item.body) if isinstance(item, Incoming) else 0
        if room <= 0:
            break
    return batch
