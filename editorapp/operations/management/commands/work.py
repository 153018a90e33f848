from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from editorapp.drafting.models import DRAFT_QUEUE, HELP_QUEUE, LONE_QUEUES, QUEUES
from editorapp.workers import launch


class Command(BaseCommand):
    help = "Run one Celery worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "queues",
            nargs="*",
            metavar="QUEUE",
            help="draft, help, train or verify (default: draft help)",
        )

    def handle(self, *args: Any, queues: list[str], **options: Any) -> None:
        chosen = sorted(set(queues)) or [DRAFT_QUEUE, HELP_QUEUE]
        if unknown := [queue for queue in chosen if queue not in QUEUES]:
            raise CommandError(f"{unknown[0]!r} is not one of the queues: {', '.join(QUEUES)}.")
        if len(chosen) > 1 and (lone := [queue for queue in chosen if queue in LONE_QUEUES]):
            raise CommandError(
                f"Give `{lone[0]}` a worker of its own, or drafts would wait for it."
            )
        self.stderr.write(f"Starting a worker for: {', '.join(chosen)}.", style_func=str)
        launch.become(launch.worker_command(chosen))
