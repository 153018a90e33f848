"""For commands that use the database."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.base import CommandError
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def require_migrated() -> None:
    with reaching_the_database():
        if not is_migrated():
            raise CommandError("The database is not set up. Run `manage.py migrate` first.")


@contextmanager
def reaching_the_database() -> Iterator[None]:
    """Turns its errors into one line that says which database is meant."""
    try:
        yield
    except DatabaseError as error:
        place = (
            connection.settings_dict["NAME"] if connection.vendor == "sqlite" else "DATABASE_URL"
        )
        raise CommandError(f"{place}: {str(error).splitlines()[0].rstrip('.')}.") from error
