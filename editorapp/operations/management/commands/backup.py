from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from editorapp.core.database import reaching_the_database
from editorapp.operations.backups.tables import describe
from editorapp.operations.backups.writing import back_up


class Command(BaseCommand):
    help = "Write everything in the database, models included, to one file. Editors can work on."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a new file, such as today.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with reaching_the_database():
                row_counts = back_up(file)
        except OSError as error:
            raise CommandError(f"{file}: cannot be written ({error.strerror}).") from error
        self.stdout.write(f"{file}: backed up. {describe(row_counts)}.")
