from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from editorapp.articles.files import describe, read_articles
from editorapp.articles.intake import receive
from editorapp.articles.management.migrated import require_migrated
from summarizer.errors import InputError


class Command(BaseCommand):
    help = (
        "Import articles from JSON lines (id, title, body), .story files or folders of those. "
        "A bad row rejects its whole file."
    )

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
                self.stdout.write(describe(path, receive(read_articles(path), revert=revert)))
            except InputError as error:
                errors.append(f"{error} Nothing was imported from this file.")
        if errors:
            raise CommandError("\n".join(errors))
