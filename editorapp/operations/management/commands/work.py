import os
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from editorapp.jobs.queues import Queue
from editorapp.workers import launch


class Command(BaseCommand):
    help = "Run one Celery worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "queues",
            nargs="*",
            metavar="QUEUE",
            help="draft, help, train, verify or import (default: draft help)",
        )

    def handle(self, *args: Any, queues: list[str], **options: Any) -> None:
        chosen = sorted(set(queues)) or [Queue.DRAFT, Queue.HELP]
        launch.check_queues(chosen)
        self.stderr.write(f"Starting a worker for: {', '.join(chosen)}.", style_func=str)
        launch.warn_without_redis()
        command = launch.worker_command(*chosen)
        os.chdir(launch.WORKING_FOLDER)
        # Replace this process, so that a service manager's signals reach Celery itself.
        os.execve(command[0], command, launch.environment())
