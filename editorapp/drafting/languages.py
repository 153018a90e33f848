"""Which slots an article gets, and which languages lack a model."""

from collections.abc import Iterable

from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from editorapp.drafting.models import ModelVersion, Slot
from summarizer.text.language import Language

NAMES = {Language.JAPANESE.value: _("Japanese"), Language.ENGLISH.value: _("English")}
_NO_MODEL = {
    Language.JAPANESE.value: gettext_noop(
        "There is no model yet. Try again once a worker has started."
    ),
    Language.ENGLISH.value: gettext_noop(
        "No English model is in use. An admin can import one, and choose it under Models."
    ),
}
_DAMAGED = {
    Language.JAPANESE.value: gettext_noop(
        "The Japanese model is damaged. An admin can import it again, or choose another."
    ),
    Language.ENGLISH.value: gettext_noop(
        "The English model is damaged. An admin can import it again, or choose another."
    ),
}


def active_slots() -> list[Slot]:
    return list(Slot.objects.filter(is_active=True))


def in_use() -> set[str]:
    return set(Slot.objects.filter(is_active=True).values_list("language", flat=True))


def slots_for(language: str, among: Iterable[Slot] | None = None) -> list[Slot]:
    """Those in use for an article in this language. If it has none, then all that are in use.

    So no article reaches the desk without a box to write in.
    """
    slots = list(active_slots() if among is None else among)
    return [slot for slot in slots if slot.language == language] or slots


def belongs_elsewhere(language: str) -> Q:
    """For a query of revisions: those that `slots_for` keeps from the slots of this language."""
    return Q(language__in=in_use() - {language})


def is_for_its_slot() -> Q:
    """`slots_for`, for a query of rows that have a revision and a slot."""
    return Q(slot__language=F("revision__language")) | ~Q(revision__language__in=in_use())


def why_no_model(language: str) -> str:
    """Untranslated, so that it can be stored. Empty if a model is in use."""
    served = ModelVersion.objects.filter(language=language)
    if served.filter(is_current=True).exists():
        return ""
    fault = served.exclude(served_at=None).order_by("served_at").values_list("fault", flat=True)
    return (_DAMAGED if fault.last() else _NO_MODEL)[language]


def missing_english_model() -> str:
    """Why the English slots get no drafts, if so. For Japanese, a worker installs the starter."""
    return why_no_model(Language.ENGLISH) if Language.ENGLISH in in_use() else ""
