"""Backing up a database that is in use."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from editorapp.operations.backups import tables
from summarizer.atomic import replacing
from summarizer.errors import InputError

_PAGE = 500


def back_up(path: Path) -> dict[str, int]:
    """Returns the number of rows in each table. The file appears only once it is whole."""
    if path.exists():
        raise InputError(f"{path}: exists already. Choose another name.")
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: there is no such folder.")
    with _snapshot():
        migrations = _applied_migrations()
        with replacing(path, mode=0o600) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
            counts = {
                name: _write(archive, name, table)
                for name, table in tables.tables_after(migrations).items()
            }
            manifest = {
                "tanzaku_backup": tables.FORMAT,
                "created_at": timezone.now().isoformat(),
                "migrations": migrations,
                "rows": counts,
            }
            archive.writestr(tables.MANIFEST, json.dumps(manifest, indent=1))
    return counts


@contextmanager
def _snapshot() -> Iterator[None]:
    """Not `atomic`, which would keep every editor from saving until the backup was done."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _applied_migrations() -> list[tables.Migration]:
    loader = MigrationLoader(connection)
    applied = sorted(loader.applied_migrations)
    if not applied:
        raise InputError(
            "The database has not been set up, so there is nothing to back up. "
            "Check TANZAKU_HOME or DATABASE_URL."
        )
    if not loader.graph.nodes.keys() >= set(applied):
        raise InputError("The database is from a newer release. Back it up with that release.")
    return applied


def _write(archive: ZipFile, name: str, table: tables.Table) -> int:
    count = 0
    with archive.open(f"{name}.jsonl", "w", force_zip64=True) as file:
        for row in _rows(table):
            file.write(f"{json.dumps(row, ensure_ascii=False, default=tables.as_json)}\n".encode())
            count += 1
    return count


def _rows(table: tables.Table) -> Iterator[dict[str, Any]]:
    fields = tables.fields_of(table)
    size = 1 if tables.has_files(table) else _PAGE
    rows = table._base_manager.order_by("pk").values(*(field.attname for field in fields))
    page = list(rows[:size])
    while page:
        yield from page
        page = list(rows.filter(pk__gt=page[-1][table._meta.pk.attname])[:size])
