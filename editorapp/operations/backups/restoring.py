"""Filling an empty database from a backup, and bringing it up to this release."""

from itertools import islice
from pathlib import Path

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from editorapp.core.database import database_name
from editorapp.jobs.models import Worker
from editorapp.operations.backups import tables
from editorapp.operations.backups.reading import Backup, opened
from summarizer.errors import InputError

_SIGNS_OF_USE = ("auth_user", "articles_article")
_BATCH = 100


def restore(path: Path) -> dict[str, int]:
    """Returns the number of rows in each table. After a failure it is safe to repeat."""
    with opened(path) as backup:
        _clear_unused_database()
        executor = MigrationExecutor(connection)
        latest = dict(sorted(backup.migrations))  # Of each app, since their names are numbered.
        executor.migrate(list(latest.items()))
        try:
            _load(backup)
        except (DataError, IntegrityError) as error:
            cause = str(error).splitlines()[0]
            raise InputError(f"{path}: the database refused its rows ({cause}).") from error
    call_command("migrate", verbosity=0)
    return backup.counts


def _clear_unused_database() -> None:
    """One that has only been migrated may be ahead of the backup, so its tables are dropped."""
    present, quote = set(connection.introspection.table_names()), connection.ops.quote_name
    with connection.cursor() as cursor:
        for name in present.intersection(_SIGNS_OF_USE):
            cursor.execute(f"SELECT 1 FROM {quote(name)} LIMIT 1")
            if cursor.fetchone():
                raise InputError(
                    f"{database_name()}: already has accounts or articles, so nothing was changed. "
                    "Name an empty database in DATABASE_URL, or without that, a new TANZAKU_HOME."
                )
    if Worker._meta.db_table in present and Worker.alive().exists():
        raise InputError("A worker or beat is using the database. Stop them all first.")
    leaves = MigrationLoader(None).graph.leaf_nodes()
    ours = {*tables.tables_after(leaves), *tables.PASSING, "django_migrations"}
    with connection.schema_editor() as editor:
        for name in sorted(present & ours):
            editor.execute(editor.sql_delete_table % {"table": quote(name)})


def _load(backup: Backup) -> None:
    """In one transaction, at whose end the references between tables are checked."""
    quote = connection.ops.quote_name
    with transaction.atomic(), connection.cursor() as cursor:
        for name in backup.tables:
            cursor.execute(f"DELETE FROM {quote(name)}")  # Migrations add the first slots.
        for name, table in backup.tables.items():
            fields = tables.fields_of(table)
            columns = ", ".join(quote(str(field.column)) for field in fields)
            insert = (
                f"INSERT INTO {quote(name)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
            )
            # Not through the models, which would stamp each row with the present time.
            rows = (
                [
                    field.get_db_prep_save(v, connection)
                    for field, v in zip(fields, row, strict=True)
                ]
                for row in backup.rows(name)
            )
            while batch := list(islice(rows, 1 if tables.has_files(table) else _BATCH)):
                cursor.executemany(insert, batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), [*backup.tables.values()]):
            cursor.execute(statement)
