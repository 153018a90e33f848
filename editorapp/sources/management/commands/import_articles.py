from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from editorapp.articles.files import describe, read_file
from editorapp.articles.intake import receive
from editorapp.core.database import require_migrated
from editorapp.desk.claims import is_desk_busy
from summarizer.errors import InputError


class Command(BaseCommand):
    help = (
        "Import articles from CSV, TSV, XLSX, JSON, JSON lines, plain text, RSS, Atom, NewsML, "
        "NITF, ninjs, .story files or folders of .story files. A bad row rejects its whole file."
    )
    requires_system_checks = ()  # They would load every view.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--revert",
            action="store_true",
            help="let an earlier text of an article become current again",
        )

    def handle(self, *args: Any, files: list[Path], revert: bool, **options: Any) -> None:
        require_migrated()
        errors = []
        for path in files:
            try:
                parsed = read_file(path)
            except InputError as error:
                errors.append(f"{error} Nothing was imported from this file.")
            else:
                outcomes = receive(parsed.items, revert=revert, is_desk_busy=is_desk_busy)
                self.stdout.write(describe(path, outcomes, parsed.skipped))
        if errors:
            raise CommandError("\n".join(errors))
