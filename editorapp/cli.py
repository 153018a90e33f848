"""The entry point of `manage.py` and `tanzaku`."""

import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, ManagementUtility

from editorapp.operations.logs import SafeOutput
from editorapp.operations.startup_checks import refuse_unsafe_settings

_SERVICES = ("run", "serve", "work", "beat")


class _CommandLine(ManagementUtility):
    def fetch_command(self, subcommand: str) -> BaseCommand:
        if subcommand in _SERVICES:  # The other commands stay usable, to put things right.
            refuse_unsafe_settings()
        command = super().fetch_command(subcommand)
        if type(command).__module__.startswith("editorapp."):  # Django's own write in colour.
            command.stdout, command.stderr = SafeOutput(sys.stdout), SafeOutput(sys.stderr)
            command.stderr.style_func = command.style.ERROR
        return command


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "editorapp.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        import editorapp.settings  # noqa: F401 (Django would hide a bad setting behind another error)

        _CommandLine().execute()
    except ImproperlyConfigured as error:
        sys.exit(f"error: {error}")
