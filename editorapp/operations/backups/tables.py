"""What a backup holds. docs/newsroom.md describes the format."""

import base64
from collections.abc import Iterable
from datetime import date, time
from typing import Any
from uuid import UUID

from django.db import models
from django.db.migrations.loader import MigrationLoader

FORMAT = 1
MANIFEST = "manifest.json"
# Who is signed in, which processes live, and calls in flight mean nothing in another installation.
PASSING = (
    "django_session",
    "drafting_worker",
    "jobs_worker",
    "drafting_textrequest",
    "drafting_verifyrequest",
)

Table = type[models.Model]
Migration = tuple[str, str]


def tables_after(migrations: Iterable[Migration]) -> dict[str, Table]:
    """As they were then, so that a backup does not depend on the release that reads it."""
    apps = MigrationLoader(None).project_state(list(migrations)).apps
    found = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    return {name: found[name] for name in sorted(found) if name not in PASSING}


def fields_of(table: Table) -> list["models.Field[Any, Any]"]:
    return list(table._meta.concrete_fields)


def has_files(table: Table) -> bool:
    """Its rows are megabytes each, so they go one at a time."""
    return any(isinstance(field, models.BinaryField) for field in fields_of(table))


def as_json(value: object) -> str:
    """For what JSON lacks. A field's `to_python` reads each of these back."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, UUID):
        return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")


def summary(counts: dict[str, int]) -> str:
    told = {
        "Accounts": "auth_user",
        "articles": "articles_article",
        "edits": "desk_edit",
        "models": "drafting_modelversion",
    }
    return ", ".join(f"{label}: {counts.get(name, 0):,}" for label, name in told.items()) + "."
