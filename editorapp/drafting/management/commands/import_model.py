from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from editorapp.core.database import require_migrated
from editorapp.drafting.versions import add_version
from summarizer.errors import InputError
from summarizer.models.folder import PRETRAINED
from summarizer.models.names import find_model
from summarizer.text.language import Language

_MAX_NAME_LENGTH = 100


class Command(BaseCommand):
    help = (
        "Store a model, to assign to a slot under Models or to use in a study. "
        "The desk's own drafts do not change."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "folder", metavar="DIR|hf:NAME", help="the --out of a training, or a Hugging Face model"
        )
        parser.add_argument("--name", help="what pages and exports call it (default: the folder's)")
        parser.add_argument(
            "--language", choices=list(Language), help="what hf:NAME is to write (default: ja)"
        )

    def handle(
        self, *args: Any, folder: str, name: str | None, language: str | None, **options: Any
    ) -> None:
        require_migrated()
        name = (name or Path(folder.removeprefix(f"{PRETRAINED}:")).resolve().name).strip()
        if not 0 < len(name) <= _MAX_NAME_LENGTH:
            raise CommandError(f"--name must have 1 to {_MAX_NAME_LENGTH} characters.")
        try:
            files = find_model(folder, Language(language or Language.JAPANESE))
            if language and language != files.language:
                raise CommandError(f"{folder}: its language is {files.language}, not {language}.")
            if files.kind == PRETRAINED and not Path(folder).is_dir():
                from editorapp.drafting.drafters import prove  # It imports torch.

                prove(files)
            version = add_version(files, name)
        except InputError as error:
            raise CommandError(str(error)) from error
        self.stdout.write(f'{folder}: stored as "{version.name}"')
        if not version.is_current:
            self.stdout.write("To draft with it, choose it under Models.")
