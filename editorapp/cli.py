"""The entry point of `manage.py` and `tanzaku`."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "editorapp.settings")
    try:
        import editorapp.settings  # noqa: F401 (Django would hide a bad setting behind another error)
    except ImproperlyConfigured as error:
        sys.exit(f"error: {error}")
    execute_from_command_line()
