"""PostgreSQL with SQLite's rule: one writer at a time, and readers never wait.

Each transaction begins by taking one advisory lock. So what it reads stays true until it commits,
and no action needs locking of its own that only one of the two databases would exercise.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import InternalError, OperationalError, transaction
from django.db.backends.postgresql import base
from psycopg.errors import IdleInTransactionSessionTimeout

_LOCK = int.from_bytes(b"tanzaku")
_BEGIN = f"""
    SET LOCAL lock_timeout = '60s';
    SET LOCAL idle_in_transaction_session_timeout = '{{}}s';
    SELECT pg_advisory_xact_lock({_LOCK})
"""


class DatabaseWrapper(base.DatabaseWrapper):
    most_idle_seconds = 45
    """The server ends a client that has gone silent with the lock, before others give up."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._in_turn)

    def _set_autocommit(self, autocommit: bool) -> None:
        super()._set_autocommit(autocommit)  # type: ignore[misc]
        if not autocommit:
            try:
                with self.wrap_database_errors:
                    self.connection.execute(_BEGIN.format(self.most_idle_seconds), prepare=False)
            except BaseException:
                self.close()  # Django does not know yet that a transaction has begun.
                raise

    def _commit(self) -> None:
        with _being_dropped_as_an_outage():
            super()._commit()  # type: ignore[misc]

    def _in_turn(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        """A write outside any transaction waits its turn too."""
        if self.in_atomic_block or not str(sql).startswith(("INSERT", "UPDATE", "DELETE")):
            with _being_dropped_as_an_outage():
                return execute(sql, *arguments)
        with transaction.atomic(self.alias):
            return execute(sql, *arguments)


@contextmanager
def _being_dropped_as_an_outage() -> Iterator[None]:
    """So that a worker which stalled tries again, as after any lost connection."""
    try:
        yield
    except InternalError as error:
        if isinstance(error.__cause__, IdleInTransactionSessionTimeout):
            raise OperationalError(*error.args) from error
        raise
