"""Getting a Hugging Face model's base onto a worker, and which workers have failed to."""

import threading
from concurrent.futures import Future, wait
from pathlib import Path

import psutil
from django.dispatch import Signal
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from editorapp.core.reasons import Reason
from editorapp.drafting.models import ModelVersion
from editorapp.drafting.models.versions import model_label
from editorapp.jobs.models import Worker
from summarizer.models.pretrained import BaseUnavailableError, PretrainedBase

_WAIT_SECONDS = 5

base_loaded = Signal()
"""Sent with the `version_id` of a model whose base a worker has just loaded."""

_downloads: dict[PretrainedBase, Future[Path]] = {}


class StillDownloadingError(BaseUnavailableError):
    """The base is on its way to this machine."""


def local_folder(base: PretrainedBase) -> Path:
    """Return the base's folder. A thread downloads it, so that other slots get their drafts."""
    if Path(base.name).is_absolute():
        return Path(base.name)
    if base not in _downloads:
        _downloads[base] = Future()
        # An executor's thread would keep a stopping worker alive until the download ends.
        threading.Thread(target=_download, args=[base, _downloads[base]], daemon=True).start()
        wait([_downloads[base]], _WAIT_SECONDS)
    if not _downloads[base].done():
        template = _("{name} is still being downloaded.")
        raise StillDownloadingError(format_lazy(template, name=base.name))
    return _downloads.pop(base).result()


def weights_size(folder: Path) -> int:
    """Return the bytes of a base's weights, which is about the memory that it needs."""
    return sum(path.stat().st_size for path in folder.glob("*.safetensors"))


def require_memory(needed: int) -> None:
    if (free := psutil.virtual_memory().available) < needed:
        template = _("Too little memory: it needs {needed} GB more, and {free} GB are free.")
        needed_gb, free_gb = (f"{size / 1e9:.1f}" for size in (needed, free))
        raise BaseUnavailableError(format_lazy(template, needed=needed_gb, free=free_gb))


def unavailable_models() -> list[tuple[str, Reason]]:
    """Return the name of each model whose base a living worker cannot use, and why."""
    reports = Worker.alive().order_by("name").values_list("details", flat=True)
    reasons = {int(pk): why for found in reports for pk, why in found.get("unavailable", [])}
    names = ModelVersion.objects.filter(pk__in=reasons).order_by("pk").values_list("pk", "name")
    return [(model_label(pk, name), reasons[pk]) for pk, name in names]


def _download(base: PretrainedBase, result: Future[Path]) -> None:
    try:
        result.set_result(base.folder())
    except Exception as error:
        result.set_exception(error)
