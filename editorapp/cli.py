"""The entry point of `manage.py` and `tanzaku`."""

import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "editorapp.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        import editorapp.settings  # noqa: F401 (Django would hide a bad setting behind another error)
    except ImproperlyConfigured as error:
        sys.exit(f"error: {error}")
    execute_from_command_line()
