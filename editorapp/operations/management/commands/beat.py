import signal
from typing import Any

from django.core.management.base import BaseCommand

from editorapp.operations.stopping import until_stopped
from editorapp.workers.launch import warn_without_redis
from editorapp.workers.supervisor import beat_children, supervising


class Command(BaseCommand):
    help = "Run Celery beat and the import worker: uploads, feeds, the schedule and clean-up."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stderr.write("Starting the scheduler.", style_func=str)
        warn_without_redis()
        with until_stopped(), supervising(beat_children()):
            signal.pause()
