from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from editorapp.core.database import reaching_the_database
from editorapp.operations.backups.restoring import restore
from editorapp.operations.backups.tables import describe


class Command(BaseCommand):
    help = "Fill a new database, SQLite or PostgreSQL, from a backup of either."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="what `backup` wrote")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with reaching_the_database():
            row_counts = restore(file)
        self.stdout.write(f"{file}: restored. {describe(row_counts)}.")
