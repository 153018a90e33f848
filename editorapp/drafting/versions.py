"""Storing models, and which is each language's default."""

import json
import logging
from functools import lru_cache
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from editorapp.core.locks import exclusive
from editorapp.drafting.languages import why_no_model
from editorapp.drafting.models import ModelServer, ModelVersion, Slot
from summarizer.backends.pointer.networks.architecture import Kind
from summarizer.errors import InputError
from summarizer.models.fingerprints import learnt_by
from summarizer.models.folder import MANIFEST, PRETRAINED, SERVED, STARTER, ModelFiles, read_folder
from summarizer.models.pretrained import PretrainedBase
from summarizer.models.prompts import Prompt
from summarizer.text.language import Language

MODELS_LOCK = "models"
"""Held to add a model, to change which is in use, and to start or finish a retraining."""
_MANIFEST_TYPES = {"kind": str, "language": str, "architecture": dict, "vocabulary": dict}

logger = logging.getLogger(__name__)


class NoModelError(Exception):
    """No model is in use for a language. One of another language never stands in."""


@exclusive(MODELS_LOCK)
def install_starter(files: ModelFiles) -> None:
    """Store the shipped model. It replaces an earlier starter, never a newsroom's own model."""
    language = files.description["language"]
    current = ModelVersion.objects.filter(language=language, is_current=True)
    stored = ModelVersion.objects.filter(checksum=files.checksum)
    stored.exclude(fault="").update(manifest=files.manifest, weights=files.weights, fault="")
    if not stored.exists():
        current.filter(is_starter=True).update(is_current=False)
        prefix = "starter" if language == Language.JAPANESE else f"starter-{language}"
        _store(files, f"{prefix}-{files.checksum[:8]}", is_starter=True)
    if not current.exists():
        stored.update(is_starter=True, is_current=True, is_rejected=False, served_at=timezone.now())


def install_shipped_starter() -> None:
    """Install the package's model. Damage to it matters only if no Japanese model is in use."""
    try:
        install_starter(read_folder(STARTER))
    except InputError as error:
        if not ModelVersion.objects.filter(language=Language.JAPANESE, is_current=True).exists():
            raise
        logger.warning("%s The database's current model is used.", error)


@exclusive(MODELS_LOCK)
def add_version(files: ModelFiles, name: str, parent_id: int | None = None) -> ModelVersion:
    """Store a model, or mend its stored copy. The desk goes on drafting with the current one."""
    _check_manifest(files)
    stored = ModelVersion.objects.filter(checksum=files.checksum)
    if stored.update(manifest=files.manifest, weights=files.weights, fault="", pruned_at=None):
        return stored.without_files().get()
    if ModelVersion.objects.filter(name=name).exists():
        raise InputError(f'Another model is called "{name}". Choose a different --name.')
    return _store(files, name, parent_id=parent_id)


@exclusive(MODELS_LOCK)
def make_current(version: ModelVersion) -> None:
    """Put the version in use. Workers take it up with their next batch."""
    ModelVersion.objects.filter(language=version.language, is_current=True).update(is_current=False)
    ModelVersion.objects.filter(pk=version.pk).update(
        is_current=True, is_rejected=False, served_at=timezone.now()
    )


@exclusive(MODELS_LOCK)
def give_slots(version: ModelVersion | None, slots: QuerySet[Slot]) -> None:
    """Assign the version to the slots. None leaves them to their language's default."""
    if slots.update(model_version=version) and version:
        ModelVersion.objects.filter(pk=version.pk).update(
            is_rejected=False, assigned_at=timezone.now()
        )


@exclusive(MODELS_LOCK)
def mark_damaged(version_id: int, fault: str) -> None:
    """Record that it cannot be loaded. Its nearest sound ancestor takes over wherever it was used.

    The version that served last would not do, since an admin may have rejected it.
    """
    logger.error("A stored model is damaged: %s", fault)
    versions = ModelVersion.objects.without_files()
    version = versions.get(pk=version_id)
    versions.filter(pk=version_id).update(fault=fault, is_current=False)
    ancestor = _nearest_usable_ancestor(version)
    give_slots(ancestor, version.slots.all())
    if version.is_current and ancestor:
        make_current(ancestor)
    install_shipped_starter()


@lru_cache(maxsize=16)
def training_fingerprints(checksum: str) -> frozenset[str] | None:
    """Return the fingerprints of a model's training articles, or `None` if they are unknown."""
    try:
        return learnt_by(_description(checksum))
    except ValueError:  # Damaged.
        return None


@lru_cache(maxsize=16)
def is_told_a_length(checksum: str) -> bool:
    """Tell whether a model is given its limit, as all are but the paper's baseline, `pg`."""
    try:
        return bool(_description(checksum)["kind"] != Kind.PG)
    except (ValueError, KeyError):  # Damaged, which a worker finds and records.
        return True


def current_version_id(language: str) -> int:
    current = ModelVersion.objects.filter(language=language, is_current=True)
    if (version_id := current.values_list("pk", flat=True).first()) is None:
        raise NoModelError(why_no_model(language))
    return version_id


def version_id_for(slot: Slot) -> int:
    """Return the id of the model that is assigned to the slot, or else of the default."""
    return slot.model_version_id or current_version_id(slot.language)


def slots_of(version: ModelVersion) -> QuerySet[Slot]:
    """Return the active slots that the version drafts for."""
    served = Q(model_version=version)
    if version.is_current:
        served |= Q(model_version=None, language=version.language)
    return Slot.objects.filter(served, is_active=True)


def files_of(version_id: int) -> ModelFiles:
    """Return a version's files, or raise `InputError` unless they are exactly what was stored."""
    version = ModelVersion.objects.get(pk=version_id)
    files = ModelFiles(bytes(version.manifest), bytes(version.weights), version.name)
    if files.checksum != version.checksum:
        raise files.error(MANIFEST, "damaged: its checksum has changed since it was stored.")
    return files


def _description(checksum: str) -> Any:
    manifest = ModelVersion.objects.values_list("manifest", flat=True).get(checksum=checksum)
    return json.loads(bytes(manifest))


def _check_manifest(files: ModelFiles) -> None:
    if files.kind == PRETRAINED:
        PretrainedBase.of(files)
        Prompt.of(files)
    elif files.kind != SERVED:
        for key, kind in _MANIFEST_TYPES.items():
            if not isinstance(files.description.get(key), kind):
                problem = f'"{key}" is missing or damaged. Copy the folder again.'
                raise files.error(MANIFEST, problem)


def _nearest_usable_ancestor(version: ModelVersion) -> ModelVersion | None:
    versions = ModelVersion.objects.without_files()
    while version.parent_id:
        version = versions.get(pk=version.parent_id)
        if versions.usable().filter(pk=version.pk).exists():
            return version
    return None


def _store(files: ModelFiles, name: str, **details: Any) -> ModelVersion:
    return ModelVersion.objects.create(
        name=name,
        checksum=files.checksum,
        language=files.language.value,
        kind=files.kind if files.kind in (PRETRAINED, SERVED) else "",
        base=PretrainedBase.of(files)._asdict() if files.kind == PRETRAINED else {},
        server=ModelServer.objects.create() if files.kind == SERVED else None,
        manifest=files.manifest,
        weights=files.weights,
        **details,
    )
