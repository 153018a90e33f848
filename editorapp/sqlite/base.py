"""SQLite, with writers that notice at once when it is their turn.

SQLite's own wait backs off to a tenth of a second between tries. An import then takes the lock
again and again while an editor's request sleeps.
"""

import sqlite3
import time

from django.db.backends.sqlite3 import base

_TRY_MILLISECONDS = 1


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        with self.wrap_database_errors:
            self.connection.execute(f"PRAGMA busy_timeout = {_TRY_MILLISECONDS}")
            try:
                while not self._begin(is_last_try=time.monotonic() > deadline):
                    pass
            finally:
                self.connection.execute(f"PRAGMA busy_timeout = {patience * 1000}")

    def _begin(self, *, is_last_try: bool) -> bool:
        try:
            self.connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if is_last_try or not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            return False
        return True
