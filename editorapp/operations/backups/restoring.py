"""Filling an empty database from a backup, and bringing it up to this release."""

from itertools import islice
from pathlib import Path

from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from editorapp.core.database import database_name
from editorapp.jobs.models import Worker
from editorapp.operations.backups import tables
from editorapp.operations.backups.reading import Backup, open_backup

_MUST_BE_EMPTY = ("auth_user", "articles_article")


def restore(path: Path) -> dict[str, int]:
    """Restore a backup, and return each table's number of rows. A failed run can be repeated."""
    with open_backup(path) as backup:
        _clear_unused_database()
        latest_by_app = dict(sorted(backup.migrations))  # Their names begin with a number.
        MigrationExecutor(connection).migrate(list(latest_by_app.items()))
        try:
            _load_rows(backup)
        except (DataError, IntegrityError) as error:
            cause = str(error).splitlines()[0]
            raise CommandError(f"{path}: the database refused its rows ({cause}).") from error
    call_command("migrate", verbosity=0)
    return backup.row_counts


def _clear_unused_database() -> None:
    """Drop Tanzaku's tables, which may be newer than the backup. Refuse if they are in use."""
    present = set(connection.introspection.table_names())
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        for table in present.intersection(_MUST_BE_EMPTY):
            cursor.execute(f"SELECT 1 FROM {quote(table)} LIMIT 1")
            if cursor.fetchone():
                raise CommandError(
                    f"{database_name()}: already has accounts or articles, so nothing was changed. "
                    "Name an empty database in DATABASE_URL, or without that, a new TANZAKU_HOME."
                )
    if Worker._meta.db_table in present and Worker.alive().exists():
        raise CommandError("A worker or the scheduler is using the database. Stop them all first.")
    latest = MigrationLoader(None).graph.leaf_nodes()
    ours = {*tables.models_by_table(latest), *tables.EXCLUDED, "django_migrations"}
    with connection.schema_editor() as editor:
        for table in sorted(present & ours):
            editor.execute(editor.sql_delete_table % {"table": quote(table)})


def _load_rows(backup: Backup) -> None:
    """Insert every row in one transaction, so that foreign keys are checked only at its end."""
    with transaction.atomic(), connection.cursor() as cursor:
        for table, model in backup.models.items():
            # Migrations add some rows, such as the first slots.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
            for field in model._meta.concrete_fields:
                if isinstance(field, models.DateField | models.TimeField):
                    field.auto_now = field.auto_now_add = False  # Keep the backup's times.
            instances = (model(**row) for row in backup.rows(table))
            while batch := list(islice(instances, tables.batch_size(model))):
                model._default_manager.bulk_create(batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), [*backup.models.values()]):
            cursor.execute(statement)
