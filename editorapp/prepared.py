"""Queries that are turned into SQL once.

Building a queryset costs Django ten times what the database needs to answer a simple one, which
adds up on the calls that editors make all day. Use this only for those.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from inspect import signature
from typing import Any, Generic, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, models
from django.db.backends.utils import CursorWrapper
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row", bound=models.Model)


class _Blank(models.Expression):
    """Stands in the SQL's parameters for the argument at this position."""

    def __init__(self, position: int) -> None:
        super().__init__(output_field=models.Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Prepared(Generic[Arguments, Row]):
    """Decorates a function that returns a queryset of models, so that it returns them in a list.

    The function runs only once, on blanks. So it may only compare fields with its arguments, which
    are numbers, texts or times given by position, and must not read the clock or the database.
    """

    def __init__(self, build: Callable[Arguments, models.QuerySet[Row]]) -> None:
        self._build: Callable[..., models.QuerySet[Row]] = build

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> list[Row]:
        adapt = connection.ops.adapt_datetimefield_value
        return self._run([adapt(a) if isinstance(a, datetime) else a for a in args])

    @cached_property
    def _run(self) -> Callable[[list[Any]], list[Row]]:
        found = self._build(*map(_Blank, range(len(signature(self._build).parameters))))
        compiler: Any = found.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, blanks = _with_constants(*compiler.as_sql())
        columns = [column for column, *_ in compiler.select]
        converters = compiler.get_converters(columns)
        own = compiler.klass_info["select_fields"]
        names = [columns[index].target.attname for index in own]
        related = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)

        def instance(row: list[Any]) -> Row:
            made = found.model.from_db(DEFAULT_DB_ALIAS, names, [row[index] for index in own])
            for relation in related:
                relation.populate(row, made)
            return made

        def run(values: list[Any]) -> list[Row]:
            with preparing_cursor() as cursor:
                cursor.execute(sql, [values[blank.position] for blank in blanks])
                rows = cursor.fetchall()
            return [instance(row) for row in compiler.apply_converters(rows, converters)]

        return run


def preparing_cursor() -> CursorWrapper:
    """PostgreSQL keeps the plans of its statements, as SQLite always does."""
    cursor = connection.cursor()
    if connection.vendor == "postgresql":
        from psycopg import Cursor

        cursor.cursor = Cursor(connection.connection)  # Django's own binds on the client.
    return cursor


def _with_constants(sql: str, parameters: Sequence[Any]) -> tuple[str, list[_Blank]]:
    """One plan can use a partial index only if the constants are in the text."""
    quote = connection.schema_editor().quote_value
    parts = ["\0" if isinstance(p, _Blank) else quote(p) for p in parameters]
    filled = (sql % tuple(parts)).replace("%", "%%").replace("\0", "%s")
    return filled, [p for p in parameters if isinstance(p, _Blank)]
