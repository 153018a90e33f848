"""Writing rows without a queryset, for imports and for the calls that editors make all day."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models

from editorapp.prepared import preparing_cursor

_WORTH_COPYING = 20


def insert(
    model: type[models.Model], names: Sequence[str], rows: Iterable[tuple[Any, ...]], **same: Any
) -> None:
    """Call it within a transaction. `rows` hold numbers, texts and booleans for the fields `names`.

    The other fields are alike in every row: as given in `same`, or else their defaults.
    """
    if not (rows := list(rows)):
        return
    sample, table = model(**same), model._meta
    varying = [_field(model, name) for name in names]
    others = [field for field in table.concrete_fields if field not in (table.auto_field, *varying)]
    with preparing_cursor() as cursor:
        rest = tuple(f.get_db_prep_save(f.pre_save(sample, True), cursor.db) for f in others)
        columns = [f'"{field.column}"' for field in (*varying, *others)]
        target = f'"{table.db_table}" ({", ".join(columns)})'
        marks = f"({', '.join(['%s'] * len(columns))})"
        if len(rows) < _WORTH_COPYING:
            values = [value for row in rows for value in row + rest]
            cursor.execute(f"INSERT INTO {target} VALUES {', '.join([marks] * len(rows))}", values)
        elif connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row + rest)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES {marks}", [row + rest for row in rows])


def update(row: models.Model, **values: Any) -> None:
    """Sets these fields, in the instance and in the database. It checks nothing, so call it in the
    transaction that read the row."""
    for name, value in values.items():
        setattr(row, name, value)
    fields = [_field(type(row), name) for name in values]
    settings = ", ".join(f'"{field.column}" = %s' for field in fields)
    with preparing_cursor() as cursor:
        cursor.execute(
            f'UPDATE "{row._meta.db_table}" SET {settings} WHERE "{row._meta.pk.column}" = %s',
            [*(f.get_db_prep_save(getattr(row, f.attname), cursor.db) for f in fields), row.pk],
        )


def _field(model: type[models.Model], name: str) -> "models.Field[Any, Any]":
    field = model._meta.get_field(name)
    assert isinstance(field, models.Field)
    return field
