"""Inserting many rows, at a tenth of the cost of making a model instance for each."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models


def insert(
    model: type[models.Model], names: Sequence[str], rows: Iterable[tuple[Any, ...]], **same: Any
) -> None:
    """Call it within a transaction. `rows` hold numbers, texts and booleans for the fields `names`.

    The other fields are alike in every row: as given in `same`, or else their defaults.
    """
    sample, table = model(**same), model._meta
    fields = {field.name: field for field in table.concrete_fields if field != table.auto_field}
    varying = [fields.pop(name) for name in names]
    rest = tuple(f.get_db_prep_save(f.pre_save(sample, True), connection) for f in fields.values())
    quote = connection.ops.quote_name
    columns = [quote(str(field.column)) for field in (*varying, *fields.values())]
    target = f"{quote(table.db_table)} ({', '.join(columns)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row + rest)
        else:
            marks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", [r + rest for r in rows])
