"""Storing a model server's versions and key, and whether it is failing."""

import re
from dataclasses import dataclass, field
from itertools import count

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.core.encryption import encrypt
from editorapp.core.locks import exclusive
from editorapp.core.refusal import RefusalError
from editorapp.drafting import orders, versions
from editorapp.drafting.models import ModelServer, ModelVersion
from editorapp.drafting.models.versions import ModelVersionQuerySet
from summarizer.backends.fallback import Fallback
from summarizer.models.folder import ModelFiles
from summarizer.models.served import ServerSettings

_MAX_STEM_LENGTH = 90
_RETRIED_REASONS = [
    fault.english for fault in Fallback if fault.is_outage and fault != Fallback.BAD_REQUEST
]
"""A rejected request may be the article's fault, and would be rejected again."""


@dataclass(frozen=True)
class Access:
    """An admin's choices for a `ModelServer`. A `key` of None keeps the stored one."""

    key: str | None = field(default=None, repr=False)
    uses_worker_key: bool = False
    may_receive_held: bool = False


@exclusive(versions.MODELS_LOCK)
def add(name: str, settings: ServerSettings, access: Access) -> ModelVersion:
    if ModelVersion.objects.filter(name=name).exists():
        raise RefusalError(
            _("Another model is called {name}. Choose a different name.").format(name=name)
        )
    version = versions.add_version(_files(name, settings), name)
    _set_access(version, access)
    return version


@exclusive(versions.MODELS_LOCK)
def change(version: ModelVersion, settings: ServerSettings, access: Access) -> ModelVersion:
    """Store the changes. Return the version that has them, a new one if the settings differ.

    At another address it starts without the stored key, the workers' key, or held articles.
    """
    before = settings_of(version.pk)
    if settings != before:
        name = _next_name(version.name)
        earlier, version = version, versions.add_version(_files(name, settings), name, version.pk)
        if settings.base_url == before.base_url:
            ModelVersion.objects.filter(pk=version.pk).update(server=earlier.server_id)
            ModelServer.objects.filter(versions=None).delete()
        else:
            access = Access(access.key)
    _set_access(version, access)
    return ModelVersion.objects.without_files().get(pk=version.pk)


def settings_of(version_id: int) -> ServerSettings:
    return ServerSettings.of(versions.files_of(version_id))


@transaction.atomic
def record_outage(server: ModelServer, fault: Fallback) -> None:
    stored = ModelServer.objects.filter(pk=server.pk)
    stored.filter(fault="").update(failing_since=timezone.now())
    stored.update(fault=fault.value)


@transaction.atomic
def end_outage(server: ModelServer) -> None:
    """Clear its fault, and order again the drafts for which no model could stand in."""
    stored = ModelServer.objects.filter(pk=server.pk).exclude(fault="")
    if stored.update(fault="", failing_since=None):
        orders.retry(orders.failed_jobs().filter(error__in=_RETRIED_REASONS))


def in_trouble() -> list[ModelVersion]:
    """Return the servers' models that are needed, and that are failing or have lost their key."""
    served = _needed().exclude(server=None).select_related("server").without_files()
    return [
        version
        for version in served.order_by("pk")
        if version.server and (version.server.fault or version.server.has_lost_key)
    ]


def _needed() -> ModelVersionQuerySet:
    for_studies = orders.failed_jobs().values("recipe__model_version")
    in_use = ModelVersion.objects.in_use()
    return ModelVersion.objects.filter(Q(pk__in=in_use) | Q(pk__in=for_studies))


def _set_access(version: ModelVersion, access: Access) -> None:
    server = ModelServer.objects.get(versions=version)
    if access.key is not None or access.uses_worker_key:
        server.encrypted_key = encrypt(access.key or "")
    server.uses_worker_key = access.uses_worker_key
    server.may_receive_held = access.may_receive_held
    server.save(update_fields=["encrypted_key", "uses_worker_key", "may_receive_held"])


def _files(name: str, settings: ServerSettings) -> ModelFiles:
    """Return the files with the name in them, so that equal settings are still two versions."""
    return ModelFiles.describing(b"", settings.to_files().description | {"name": name})


def _next_name(name: str) -> str:
    stem = re.sub(r" \(\d+\)$", "", name)[:_MAX_STEM_LENGTH]
    names = (f"{stem} ({number})" for number in count(2))
    return next(name for name in names if not ModelVersion.objects.filter(name=name).exists())
