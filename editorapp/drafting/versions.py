"""Which model drafts."""

import json
from functools import lru_cache

from django.db import transaction

from editorapp.drafting.models import ModelVersion
from summarizer.errors import InputError
from summarizer.models.fingerprints import learnt_by
from summarizer.models.folder import MANIFEST, ModelFiles


@transaction.atomic
def install_starter(files: ModelFiles) -> None:
    """Stores the shipped model. It replaces an earlier starter, never a newsroom's own model."""
    language = files.description["language"]
    current = ModelVersion.objects.filter(language=language, is_current=True)
    if (stored := ModelVersion.objects.filter(checksum=files.checksum)).exists():
        if not current.exists():  # It was imported before any worker had run.
            stored.update(is_starter=True, is_current=True)
        return
    current.filter(is_starter=True).update(is_current=False)
    ModelVersion.objects.create(
        name=f"starter-{files.checksum[:8]}",
        checksum=files.checksum,
        language=language,
        manifest=files.manifest,
        weights=files.weights,
        is_starter=True,
        is_current=not current.exists(),
    )


@transaction.atomic
def add_version(files: ModelFiles, name: str) -> ModelVersion:
    """Stores a model for studies to use. The desk goes on drafting with the current one."""
    for key, kind in {
        "kind": str,
        "language": str,
        "architecture": dict,
        "vocabulary": dict,
    }.items():
        if not isinstance(files.description.get(key), kind):
            raise files.error(MANIFEST, f'"{key}" is missing or damaged. Copy the folder again.')
    if stored := ModelVersion.objects.filter(checksum=files.checksum).first():
        return stored
    if ModelVersion.objects.filter(name=name).exists():
        raise InputError(f'Another model is called "{name}". Choose a different --name.')
    return ModelVersion.objects.create(
        name=name,
        checksum=files.checksum,
        language=files.description["language"],
        manifest=files.manifest,
        weights=files.weights,
    )


@lru_cache(maxsize=16)
def articles_learnt(checksum: str) -> frozenset[str] | None:
    """Their fingerprints, or `None` if the model has no record of them."""
    manifest = ModelVersion.objects.values_list("manifest", flat=True).get(checksum=checksum)
    return learnt_by(json.loads(bytes(manifest)))


def current_version_id(language: str) -> int:
    return ModelVersion.objects.values_list("pk", flat=True).get(language=language, is_current=True)


def files_of(version_id: int) -> ModelFiles:
    version = ModelVersion.objects.get(pk=version_id)
    return ModelFiles(bytes(version.manifest), bytes(version.weights), version.name)
