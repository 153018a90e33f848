"""Asking a worker to add a model, and storing the model once it has proved to run."""

from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from editorapp.core.locks import exclusive
from editorapp.core.refusal import RefusalError
from editorapp.drafting import languages, orders, versions
from editorapp.drafting.models import ModelVersion, Slot
from editorapp.drafting.slots import save_slot
from editorapp.jobs.models import JobState
from editorapp.learning.models import ModelDownload
from editorapp.learning.runs import TRAIN_TASK
from summarizer.errors import InputError
from summarizer.models.folder import ModelFiles
from summarizer.text.form import Form
from summarizer.text.language import Language

ENGLISH_SLOTS = {60: Form.HEADLINE, 160: Form.SENTENCES}
_NAME_TAKEN = gettext_lazy("Another model is called {name}. Choose a different name.")


@exclusive(versions.MODELS_LOCK)
def request(source: str, language: str, name: str) -> None:
    namesakes = ModelDownload.objects.filter(name=name)
    if ModelVersion.objects.usable().filter(name=name).exists() or namesakes.unfinished().exists():
        raise RefusalError(_NAME_TAKEN.format(name=name))
    namesakes.delete()
    ModelDownload.objects.create(source=source, language=language, name=name)
    TRAIN_TASK.send()


def can_add_english() -> bool:
    """Tell whether English lacks a slot or a model, and the starter is not on its way."""
    is_lacking = Language.ENGLISH not in languages.in_use() or languages.missing_english_model()
    return bool(is_lacking) and not ModelDownload.objects.unfinished().filter(source="").exists()


@exclusive(versions.MODELS_LOCK)
def add_english() -> None:
    """Order the English starter, whose slots follow it. With an English model, add only those."""
    if not can_add_english():
        raise RefusalError(_("English has been added already."))
    ModelDownload.objects.filter(source="").delete()
    if languages.why_no_model(Language.ENGLISH):
        ModelDownload.objects.create(language=Language.ENGLISH)
        TRAIN_TASK.send()
    else:
        _add_english_slots()


@exclusive(versions.MODELS_LOCK)
def finish(download: ModelDownload, files: ModelFiles) -> None:
    """Store the model, unless the admin has cancelled meanwhile."""
    if not download.finish():
        return
    if not download.source:
        versions.install_starter(files)
        _add_english_slots()
        orders.retry(orders.failed_jobs().filter(recipe=None, slot__language=Language.ENGLISH))
        return
    same = ModelVersion.objects.usable().filter(checksum=files.checksum)
    if name := same.values_list("name", flat=True).first():
        template = gettext_lazy("This model has been added already, as {name}.")
        raise InputError(format_lazy(template, name=name))
    if ModelVersion.objects.filter(name=download.name).exclude(checksum=files.checksum).exists():
        raise InputError(format_lazy(_NAME_TAKEN, name=download.name))
    versions.add_version(files, download.name)


def remove(download: ModelDownload) -> None:
    """Cancel it, or take its failure off the page."""
    ModelDownload.objects.filter(pk=download.pk).exclude(state=JobState.DONE).delete()


def _add_english_slots() -> None:
    """Add the starter's slots, or put them back in use, unless the desk has English ones."""
    if Language.ENGLISH in languages.in_use():
        return
    for limit, form in ENGLISH_SLOTS.items():
        fields = {"language": Language.ENGLISH, "limit": limit, "form": form}
        slot = Slot.objects.filter(**fields).first() or Slot(name=_free_name(limit), **fields)
        slot.is_active = True
        save_slot(slot)


def _free_name(limit: int) -> str:
    taken = set(Slot.objects.values_list("name", flat=True))
    names = [f"en-{limit}", *(f"en-{limit}-{number + 2}" for number in range(len(taken)))]
    return next(name for name in names if name not in taken)
