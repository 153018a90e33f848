from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from editorapp.core.database import reaching_the_database
from editorapp.operations.backups.restoring import restore
from editorapp.operations.backups.tables import summary
from summarizer.errors import InputError


class Command(BaseCommand):
    help = "Fill a new database, SQLite or PostgreSQL, from a backup of either."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="what `backup` wrote")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with reaching_the_database():
                counts = restore(file)
        except InputError as error:
            raise CommandError(str(error)) from error
        self.stdout.write(f"{file}: restored. {summary(counts)}")
