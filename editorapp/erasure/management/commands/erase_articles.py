from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from editorapp.articles.formats.words import printable, quote_some
from editorapp.articles.models import Article
from editorapp.audit.models import Agent
from editorapp.core.database import reaching_the_database, require_migrated
from editorapp.core.refusal import RefusalError
from editorapp.erasure import erasing, sqlite_file, studies


class Command(BaseCommand):
    help = "Erase articles' texts for good. Their ids and timing figures stay."
    requires_system_checks = ()  # They would load every view.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("ids", nargs="+", metavar="ID")
        parser.add_argument(
            "--no-input", "--noinput", action="store_true", help='do not ask for "yes"'
        )
        parser.add_argument(
            "--study",
            action="append",
            default=[],
            metavar="NAME",
            help="with --no-input, confirm that this running study may lose articles",
        )
        parser.add_argument(
            "--vacuum",
            action="store_true",
            help="rewrite SQLite's file however large it is; editors cannot save meanwhile",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        require_migrated()
        with reaching_the_database():
            article_ids = _find(options["ids"])
            study_names = sorted(set(studies.running_with(article_ids).values()))
            if not options["no_input"]:
                self._ask(len(article_ids), study_names)
            confirmed = options["study"] if options["no_input"] else study_names
            count = 0
            try:
                erasing.require_confirmed(study_names, confirmed)
                for start in range(0, len(article_ids), erasing.BATCH_SIZE):
                    batch = article_ids[start : start + erasing.BATCH_SIZE]
                    count += erasing.erase(batch, Agent.COMMAND, confirmed)
            except RefusalError as refusal:
                raise CommandError(f"{refusal} Confirm that with --study NAME.") from None
            self.stdout.write(f"{count} erased, {len(article_ids) - count} erased before.")
            sqlite_file.scrub(always_vacuum=options["vacuum"])
            if sqlite_file.is_pending():
                raise CommandError(
                    "The text may still be in SQLite's file, which another process is reading. "
                    "Run this again later, or let a running Tanzaku finish it."
                )

    def _ask(self, count: int, study_names: list[str]) -> None:
        for name in study_names:
            self.stdout.write(f'The running study "{printable(name)}" will lose articles.')
        self.stdout.write(
            f'Articles to erase: {count}. This cannot be undone. Type "yes" to go on.'
        )
        try:
            answer = input()
        except EOFError:
            answer = ""
        if answer.strip() != "yes":
            raise CommandError("Nothing was erased.")


def _find(keys: list[str]) -> list[int]:
    found = Article.objects.only("key").in_bulk(keys, field_name="key")
    if unknown := [key for key in keys if key not in found]:
        raise CommandError(f"No article has the id {quote_some(unknown)}. Nothing was erased.")
    return [article.pk for article in found.values()]
