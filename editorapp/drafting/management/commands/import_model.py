from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from editorapp.core.database import require_migrated
from editorapp.drafting.versions import add_version
from summarizer.errors import InputError
from summarizer.models.folder import read_folder
from summarizer.text.language import Language

_MAX_NAME_LENGTH = 100


class Command(BaseCommand):
    help = (
        "Store a trained model for studies to use, or an English one to choose under Models. "
        "The desk's own drafts do not change."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR", help="the --out of a training")
        parser.add_argument("--name", help="what pages and exports call it (default: the folder's)")

    def handle(self, *args: Any, folder: Path, name: str | None, **options: Any) -> None:
        require_migrated()
        name = (name or folder.resolve().name).strip()
        if not 0 < len(name) <= _MAX_NAME_LENGTH:
            raise CommandError(f"--name must have 1 to {_MAX_NAME_LENGTH} characters.")
        try:
            version = add_version(read_folder(folder), name)
        except InputError as error:
            raise CommandError(str(error)) from error
        self.stdout.write(f'{folder}: stored as "{version.name}"')
        if version.language == Language.ENGLISH and not version.is_current:
            self.stdout.write("To draft English articles with it, choose it under Models.")
