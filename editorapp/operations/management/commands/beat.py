from typing import Any

from django.core.management.base import BaseCommand

from editorapp.workers import launch


class Command(BaseCommand):
    help = "Run Celery beat, which imports uploads, polls feeds and starts scheduled retraining."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stderr.write("Starting the beat.", style_func=str)
        launch.become(launch.BEAT_COMMAND)
