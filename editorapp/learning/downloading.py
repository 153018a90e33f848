"""Downloading a model and proving that it runs. It imports torch, so it is for workers only."""

from pathlib import Path

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from editorapp.core.reasons import in_every_language
from editorapp.drafting.drafters import prove
from editorapp.drafting.languages import NAMES
from editorapp.jobs.models import JobState
from editorapp.learning import downloads
from editorapp.learning.models import ModelDownload
from summarizer.device import free_memory
from summarizer.errors import InputError
from summarizer.models.folder import ENGLISH_STARTER, MANIFEST, PRETRAINED, ModelFiles, read_folder
from summarizer.models.pretrained import PretrainedBase, pretrained_files
from summarizer.text.language import Language


def download(job: ModelDownload) -> None:
    try:
        files = _fetch(job)
        job.save_progress(stage=ModelDownload.Stage.CHECKING)
        prove(files)
        downloads.finish(job, files)
    except InputError as error:
        job.finish(JobState.FAILED, fault=in_every_language(error))
    finally:
        free_memory()


def _fetch(job: ModelDownload) -> ModelFiles:
    """Return the model's files, with its base on this machine. A folder may be one of our own."""
    folder = Path(job.source).expanduser() if job.source else ENGLISH_STARTER
    if job.source and not (folder.is_absolute() and (folder / MANIFEST).exists()):
        return pretrained_files(job.source, Language(job.language))
    files = read_folder(folder)
    if files.language != job.language:
        template = _("This model was trained for another language: {language}.")
        raise InputError(format_lazy(template, language=NAMES[files.language]))
    if files.kind == PRETRAINED:
        PretrainedBase.of(files).folder()
    return files
