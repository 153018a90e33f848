"""Settings that come from the environment and the data folder. A bad one stops start-up."""

import os
import re
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import available_timezones

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from summarizer.atomic import write_atomically

_POSTGRES_SCHEMES = ("postgres://", "postgresql://")
_POSTGRES_OPTIONS = {
    # psycopg's READ_COMMITTED, whatever the server's default: what is read after a lock is current.
    "isolation_level": 2,
    # So that a server which has gone silent is an error within a minute, and not a hang.
    "connect_timeout": 5,
    "keepalives_idle": 20,
    "tcp_user_timeout": 30_000,
}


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
    """Return the given key, or else one made once and kept, so that a restart signs nobody out."""
    if given := os.environ.get("TANZAKU_SECRET_KEY"):
        if len(given) < 50 or len(set(given)) < 5 or given.startswith("django-insecure-"):
            raise ImproperlyConfigured(
                "TANZAKU_SECRET_KEY: too easy to guess. Give 50 or more random characters, "
                "as from `openssl rand -hex 32`."
            )
        return given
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


def seconds(name: str, default: int, minimum: int = 1) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal() or int(value) < minimum:
        raise ImproperlyConfigured(f"{name}: {value!r} is not a positive whole number of seconds.")
    return int(value)


def verifier(name: str, shipped: Path) -> Path | None:
    """Return the folder of the adapter to use, or `None` if the verifier is turned off."""
    value = os.environ.get(name) or "on"
    if value.lower() in ("on", "off"):
        return shipped if value.lower() == "on" else None
    if not (folder := Path(value).expanduser().resolve()).is_dir():
        raise ImproperlyConfigured(f"{name}: {value!r} is not on, off or an adapter's folder.")
    return folder


def optional_path(name: str) -> Path | None:
    return Path(value).expanduser().resolve() if (value := os.environ.get(name)) else None


def database(folder: Path) -> dict[str, Any]:
    """Return the settings of PostgreSQL at `DATABASE_URL`, or else of SQLite in the folder."""
    if not (url := os.environ.get("DATABASE_URL")):
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "CONN_MAX_AGE": None,
            "NAME": folder / "tanzaku.sqlite3",
            "OPTIONS": {
                # Readers never wait, and writers queue up, not fail as "database is locked".
                # What is deleted is overwritten, which erasing an article relies on.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
            },
        }
    try:
        found = dj_database_url.parse(url) if url.startswith(_POSTGRES_SCHEMES) else {}
    except ValueError:
        found = {}
    if not found.get("NAME"):  # The value is not repeated, since it may hold a password.
        raise ImproperlyConfigured(
            "DATABASE_URL: not of the form postgresql://USER:PASSWORD@HOST:5432/DATABASE. "
            "Percent-encode any punctuation in the password."
        )
    return dict(found) | {
        "CONN_MAX_AGE": seconds("TANZAKU_CONNECTION_SECONDS", 600, minimum=0),
        "CONN_HEALTH_CHECKS": True,
        "DISABLE_SERVER_SIDE_CURSORS": True,  # They do not survive PgBouncer's transaction mode.
        "OPTIONS": _POSTGRES_OPTIONS | found.get("OPTIONS", {}),
    }


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "")
    try:
        parts = urlsplit(url)
        is_server = parts.scheme in ("redis", "rediss") and re.fullmatch(r"/?\d*", parts.path)
        is_valid = parts.port != 0 and (bool(is_server) or parts.scheme == "redis+socket")
    except ValueError:
        is_valid = False
    if url and not is_valid:
        raise ImproperlyConfigured("REDIS_URL: not of the form redis://HOST:6379/0.")
    return url


def public_origin() -> str:
    """Return the address at which browsers find the server, as they write it in `Origin`."""
    if not (url := os.environ.get("TANZAKU_URL", "")):
        return ""
    if not re.fullmatch(r"https://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d{1,5})?/?", url.lower()):
        raise ImproperlyConfigured(
            f"TANZAKU_URL: {url!r} is not an address such as https://tanzaku.example.jp. "
            "It needs HTTPS, and cannot have a path."
        )
    return url.lower().removesuffix("/").removesuffix(":443")
