"""Opening a backup, and refusing one that is not whole."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError
from django.db.migrations.loader import MigrationLoader

from editorapp.operations.backups import tables

_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, RuntimeError)
_CONTENT_ERRORS = (ValueError, KeyError, TypeError, ValidationError)
_NOT_A_BACKUP = "not a file that `backup` wrote, or only a part of one."
_TOO_NEW = "written by a newer release. Upgrade Tanzaku."


class Backup:
    """An open backup. It is read through once, so that damage shows before anything is changed."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        path = archive.filename
        with self._reporting_damage(tables.MANIFEST):
            has_manifest = tables.MANIFEST in archive.namelist()
            manifest = json.loads(archive.read(tables.MANIFEST)) if has_manifest else {}
            if "tanzaku_backup" not in manifest:
                raise CommandError(f"{path}: {_NOT_A_BACKUP}")
            if manifest["tanzaku_backup"] != tables.FORMAT_VERSION:
                raise CommandError(f"{path}: {_TOO_NEW}")
            self.migrations = [(app, name) for app, name in manifest["migrations"]]
            if not MigrationLoader(None).graph.nodes.keys() >= set(self.migrations):
                raise CommandError(f"{path}: {_TOO_NEW}")
            self.models = tables.models_by_table(self.migrations)
            self.row_counts = {table: manifest["rows"][table] for table in self.models}
            if not self.row_counts or self.row_counts != manifest["rows"]:
                raise ValueError("its tables do not match its migrations")
        for table, expected in self.row_counts.items():
            if (found := sum(1 for _ in self.rows(table))) != expected:
                raise CommandError(f"{path}: damaged. {table} has {found} of its {expected} rows.")

    def rows(self, table: str) -> Iterator[dict[str, Any]]:
        """Yield each row as keyword arguments for the table's model."""
        fields = self.models[table]._meta.concrete_fields
        with self._reporting_damage(f"{table}.jsonl"), self._archive.open(f"{table}.jsonl") as file:
            for row in map(json.loads, file):
                yield {field.attname: field.to_python(row[field.attname]) for field in fields}

    @contextmanager
    def _reporting_damage(self, part: str) -> Iterator[None]:
        try:
            yield
        except (*_ZIP_ERRORS, *_CONTENT_ERRORS) as error:
            path = self._archive.filename
            raise CommandError(f"{path}: damaged, in {part} ({error}).") from error


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    try:
        archive = ZipFile(path)
    except OSError as error:
        raise CommandError(f"{path}: cannot be read ({error.strerror}).") from error
    except (*_ZIP_ERRORS, ValueError) as error:
        raise CommandError(f"{path}: {_NOT_A_BACKUP}") from error
    with archive:
        yield Backup(archive)
