"""Opening a backup, and refusing one that is not whole."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.db.migrations.loader import MigrationLoader

from editorapp.operations.backups import tables
from summarizer.errors import InputError

_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, RuntimeError)
_NONSENSE = (ValueError, KeyError, TypeError, ValidationError)


class Backup:
    """Making one reads the whole file once, so that damage shows before anything is changed."""

    def __init__(self, archive: ZipFile, path: Path) -> None:
        self._archive, self._path = archive, path
        with self._reading(tables.MANIFEST):
            if tables.MANIFEST not in archive.namelist():
                raise _not_a_backup(path)
            manifest = json.loads(archive.read(tables.MANIFEST))
            if "tanzaku_backup" not in manifest:
                raise _not_a_backup(path)
            newer = InputError(f"{path}: written by a newer release. Upgrade Tanzaku.")
            if manifest["tanzaku_backup"] != tables.FORMAT:
                raise newer
            self.migrations = [(app, name) for app, name in manifest["migrations"]]
            if not MigrationLoader(None).graph.nodes.keys() >= set(self.migrations):
                raise newer
            self.tables = tables.tables_after(self.migrations)
            self.counts: dict[str, int] = {name: manifest["rows"][name] for name in self.tables}
            if not self.counts or self.counts != manifest["rows"]:
                raise ValueError("its tables do not match its migrations")
        for name, expected in self.counts.items():
            if (found := sum(1 for _ in self.rows(name))) != expected:
                raise InputError(f"{path}: damaged. {name} has {found} of its {expected} rows.")

    def rows(self, name: str) -> Iterator[list[Any]]:
        """Values in the order of `tables.fields_of`."""
        fields = tables.fields_of(self.tables[name])
        with self._reading(f"{name}.jsonl"), self._archive.open(f"{name}.jsonl") as file:
            for line in file:
                row = json.loads(line)
                values = [(field, row[field.attname]) for field in fields]
                yield [None if value is None else field.to_python(value) for field, value in values]

    @contextmanager
    def _reading(self, part: str) -> Iterator[None]:
        try:
            yield
        except (*_DAMAGE, *_NONSENSE) as error:
            raise InputError(f"{self._path}: damaged, in {part} ({error}).") from error


@contextmanager
def opened(path: Path) -> Iterator[Backup]:
    try:
        archive = ZipFile(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    except (*_DAMAGE, ValueError) as error:
        raise _not_a_backup(path) from error
    with archive:
        yield Backup(archive, path)


def _not_a_backup(path: Path) -> InputError:
    return InputError(f"{path}: not a file that `backup` wrote, or only a part of one.")
