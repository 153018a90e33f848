"""The checks that keep a server or worker from starting with unsafe settings."""

import stat
from collections.abc import Iterator

from django.conf import settings
from django.core import checks
from django.core.exceptions import ImproperlyConfigured

# HSTS, the redirect and secure cookies. Without TANZAKU_URL the server stays on loopback.
_HTTPS_CHECKS = {"security.W004", "security.W008", "security.W012", "security.W016"}
_REQUIRED_MIDDLEWARE = (
    "editorapp.middleware.security_headers",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
)


def refuse_unsafe_settings() -> None:
    if problems := [*_key_file_problems(), *_deploy_check_problems(), *_other_problems()]:
        raise ImproperlyConfigured("\n  ".join(["These settings are unsafe:", *problems]))


def _key_file_problems() -> Iterator[str]:
    path = settings.TANZAKU_HOME / "secret-key"
    is_reachable = path.exists() and path.parent.stat().st_mode & stat.S_IXOTH
    is_public = is_reachable and path.stat().st_mode & stat.S_IROTH
    if is_public and path.read_text().strip() == settings.SECRET_KEY:
        yield f"{path}: every user of this machine can read it. Delete it to get a new key."


def _deploy_check_problems() -> Iterator[str]:
    for check in checks.run_checks(tags=[checks.Tags.security], include_deployment_checks=True):
        if check.is_silenced() or (check.id in _HTTPS_CHECKS and not settings.TANZAKU_URL):
            continue
        if check.id == "security.W009":
            path = settings.TANZAKU_HOME / "secret-key"
            yield f"The secret key is too easy to guess. Delete {path} to get a new one."
        elif check.is_serious(checks.WARNING):
            yield f"{check.msg} ({check.id})"


def _other_problems() -> Iterator[str]:
    if "*" in settings.ALLOWED_HOSTS:
        yield "ALLOWED_HOSTS accepts any host. Give the one address in TANZAKU_URL instead."
    for name in _REQUIRED_MIDDLEWARE:
        if name not in settings.MIDDLEWARE:
            yield f"MIDDLEWARE lacks {name}. Put it back."
