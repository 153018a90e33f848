"""Which tables a backup holds. docs/newsroom.md describes the format."""

from collections.abc import Iterable

from django.db import models
from django.db.migrations.loader import MigrationLoader

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
# Who is signed in, which processes live, and calls in flight mean nothing in another installation.
EXCLUDED = (
    "django_session",
    "drafting_worker",
    "jobs_worker",
    "drafting_textrequest",
    "drafting_verifyrequest",
    "articles_unindexedrevision",  # A restore starts the search index anew.
)

Migration = tuple[str, str]


def models_by_table(migrations: Iterable[Migration]) -> dict[str, type[models.Model]]:
    """Return the models as these migrations left them, so that later releases read the same."""
    apps = MigrationLoader(None).project_state(list(migrations)).apps
    found = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    return {table: found[table] for table in sorted(found) if table not in EXCLUDED}


def batch_size(model: type[models.Model]) -> int:
    """Return how many rows to hold in memory. A row with a file in it may be many megabytes."""
    has_files = any(isinstance(field, models.BinaryField) for field in model._meta.concrete_fields)
    return 1 if has_files else 500


def describe(row_counts: dict[str, int]) -> str:
    tables = {
        "Accounts": "auth_user",
        "articles": "articles_article",
        "edits": "desk_edit",
        "models": "drafting_modelversion",
    }
    return ", ".join(f"{label}: {row_counts.get(table, 0):,}" for label, table in tables.items())
