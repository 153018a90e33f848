"""Which model drafts."""

from django.db import transaction

from editorapp.drafting.models import ModelVersion
from summarizer.models.folder import ModelFiles


@transaction.atomic
def install_starter(files: ModelFiles) -> None:
    """Stores the shipped model. It replaces an earlier starter, never a newsroom's own model."""
    if ModelVersion.objects.filter(checksum=files.checksum).exists():
        return
    language = files.description["language"]
    current = ModelVersion.objects.filter(language=language, is_current=True)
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


def current_version_id(language: str) -> int:
    return ModelVersion.objects.values_list("pk", flat=True).get(language=language, is_current=True)


def files_of(version_id: int) -> ModelFiles:
    version = ModelVersion.objects.get(pk=version_id)
    return ModelFiles(bytes(version.manifest), bytes(version.weights), version.name)
