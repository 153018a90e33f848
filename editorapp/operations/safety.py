"""Settings with which no server or worker starts."""

import stat
from collections.abc import Iterator

from django.conf import settings
from django.core import checks
from django.core.exceptions import ImproperlyConfigured

# HSTS, the redirect and secure cookies. Without TANZAKU_URL the server stays on loopback.
_ABOUT_HTTPS = {"security.W004", "security.W008", "security.W012", "security.W016"}
_NEEDED_MIDDLEWARE = (
    "editorapp.operations.headers.protective_headers",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
)


def refuse_unsafe_settings() -> None:
    if faults := [*_faults_of_the_key_file(), *_faults_that_django_finds(), *_other_faults()]:
        raise ImproperlyConfigured("\n  ".join(["These settings are unsafe:", *faults]))


def _faults_of_the_key_file() -> Iterator[str]:
    path = settings.TANZAKU_HOME / "secret-key"
    is_reachable = path.exists() and path.parent.stat().st_mode & stat.S_IXOTH
    is_public = is_reachable and path.stat().st_mode & stat.S_IROTH
    if is_public and path.read_text().strip() == settings.SECRET_KEY:
        yield f"{path}: every user of this machine can read it. Delete it to get a new key."


def _faults_that_django_finds() -> Iterator[str]:
    for found in checks.run_checks(tags=[checks.Tags.security], include_deployment_checks=True):
        if found.is_silenced() or (found.id in _ABOUT_HTTPS and not settings.TANZAKU_URL):
            continue
        if found.id == "security.W009":
            path = settings.TANZAKU_HOME / "secret-key"
            yield f"The secret key is too easy to guess. Delete {path} to get a new one."
        elif found.is_serious(checks.WARNING):
            yield f"{found.msg} ({found.id})"


def _other_faults() -> Iterator[str]:
    if "*" in settings.ALLOWED_HOSTS:
        yield "ALLOWED_HOSTS accepts any host. Give the one address in TANZAKU_URL instead."
    for name in _NEEDED_MIDDLEWARE:
        if name not in settings.MIDDLEWARE:
            yield f"MIDDLEWARE lacks {name}. Put it back."
