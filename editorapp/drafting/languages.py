"""Which slots an article gets, and which languages lack a model."""

from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from editorapp.drafting.models import ModelVersion, Slot
from summarizer.text.language import Language

NAMES = {Language.JAPANESE.value: _("Japanese"), Language.ENGLISH.value: _("English")}
_NO_MODEL: dict[str, str] = {
    Language.JAPANESE: gettext_noop("There is no model yet. Try again once a worker has started."),
    Language.ENGLISH: gettext_noop(
        "No English model is in use. An admin can import one, and choose it under Models."
    ),
}
_DAMAGED: dict[str, str] = {
    Language.JAPANESE: gettext_noop(
        "The Japanese model is damaged. An admin can import it again, or choose another."
    ),
    Language.ENGLISH: gettext_noop(
        "The English model is damaged. An admin can import it again, or choose another."
    ),
}
OTHER_LANGUAGE = {
    Language.JAPANESE.value: _("The article is in Japanese, and this slot is for English."),
    Language.ENGLISH.value: _("The article is in English, and this slot is for Japanese."),
}
"""Why an article has no draft in a slot, by the article's language."""


def active_slots() -> list[Slot]:
    return list(Slot.objects.filter(is_active=True))


def in_use() -> set[str]:
    return set(Slot.objects.filter(is_active=True).values_list("language", flat=True))


def slots_for(language: str) -> list[Slot]:
    """Return the language's active slots, or else all, so that every article can be edited."""
    slots = active_slots()
    return [slot for slot in slots if slot.language == language] or slots


def belongs_elsewhere(language: str) -> Q:
    """Match the revisions that `slots_for` keeps from the slots of this language."""
    return Q(language__in=in_use() - {language})


def why_no_model(language: str) -> str:
    """Return the reason, untranslated so that it can be stored, or "" if a model is in use."""
    versions = ModelVersion.objects.filter(language=language)
    if versions.filter(is_current=True).exists():
        return ""
    faults = versions.exclude(served_at=None).order_by("served_at").values_list("fault", flat=True)
    return _DAMAGED[language] if faults.last() else _NO_MODEL[language]


def why_no_model_for(slot: Slot) -> str:
    return "" if slot.model_version_id else why_no_model(slot.language)


def missing_english_model() -> str:
    """Return why English slots get no drafts, if so. Japanese always has the starter."""
    unassigned = Slot.objects.filter(is_active=True, language=Language.ENGLISH, model_version=None)
    return why_no_model(Language.ENGLISH) if unassigned.exists() else ""
