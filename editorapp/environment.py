"""Settings that come from the environment and the data folder. A bad one stops start-up."""

import os
import secrets
from pathlib import Path
from zoneinfo import available_timezones

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from summarizer.atomic import write_atomically


def data_folder(default: Path) -> Path:
    folder = Path(os.environ.get("TANZAKU_HOME") or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"TANZAKU_HOME: {folder} cannot be used as a folder ({error.strerror})."
        ) from error
    return folder


def secret_key(folder: Path) -> str:
    """Made once, and kept so that a restart signs nobody out."""
    path = folder / "secret-key"
    try:
        with FileLock(folder / "secret-key.lock"):
            if not path.exists() or not path.read_text().strip():
                write_atomically(path, secrets.token_urlsafe(50).encode(), mode=0o600)
            return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"{path} cannot be used ({error.strerror}).") from error


def time_zone(name: str, default: str) -> str:
    value = os.environ.get(name) or default
    if value != default and value not in available_timezones():
        raise ImproperlyConfigured(f"{name}: {value!r} is not a time zone such as {default}.")
    return value


def seconds(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name}: {value!r} is not a positive whole number of seconds.")
    return int(value)
