"""Getting erased text out of SQLite's file and its write-ahead log.

`secure_delete` overwrites what is deleted, and a checkpoint brings that from the log to the file.
`VACUUM` also removes the copies left by releases without that setting, but editors wait for it.
"""

from pathlib import Path

from django.db import connection, transaction

from editorapp.erasure.models import PendingScrub

_MAX_VACUUM_BYTES = 128 * 2**20
_WAIT_MILLISECONDS = 2000
"""How long a checkpoint waits for readers, such as a backup. Editors cannot save meanwhile."""


def scrub_after_commit() -> None:
    if connection.vendor == "sqlite":
        PendingScrub.objects.create()
        transaction.on_commit(scrub, robust=True)


def is_pending() -> bool:
    return PendingScrub.objects.exists()


def scrub(*, always_vacuum: bool = False) -> None:
    """Scrub the file after any erasure. If a reader is in the way, the clean-up tries again."""
    pending = list(PendingScrub.objects.values_list("pk", flat=True))
    if connection.vendor == "sqlite" and (pending or always_vacuum):
        is_small = Path(connection.settings_dict["NAME"]).stat().st_size <= _MAX_VACUUM_BYTES
        if always_vacuum or (is_small and _empty_log()):
            with connection.cursor() as cursor:
                cursor.execute("VACUUM")
        elif is_small:
            return
        if not _empty_log():
            return
    if pending:  # On PostgreSQL, a restored backup may have brought them.
        PendingScrub.objects.filter(pk__in=pending).delete()


def _empty_log() -> bool:
    """Move the write-ahead log into the file, cut it to nothing, and tell whether that worked."""
    with connection.cursor() as cursor:
        (usual_wait,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={_WAIT_MILLISECONDS}")
        try:
            is_busy, *_pages = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual_wait}")
    return not is_busy
