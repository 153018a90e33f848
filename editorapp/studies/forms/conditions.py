"""A study's conditions, and the drafts uploaded for one."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from editorapp.drafting.languages import why_no_model
from editorapp.drafting.models import ModelVersion, VerifierVersion
from editorapp.studies.models import Condition, Study
from editorapp.studies.planning.changes import KINDS_WITH_MODEL
from summarizer.text.language import Language

_MAX_MEGABYTES = 20


def verifier_field(label: Any, help_text: Any) -> "forms.ModelChoiceField[VerifierVersion]":
    verifiers = VerifierVersion.objects.only("name").order_by("-pk")
    return forms.ModelChoiceField(
        verifiers, label=label, help_text=help_text, required=False, empty_label=_("None")
    )


class ConditionForm(forms.Form):
    kind = forms.ChoiceField(label=_("Kind"), choices=Condition.Kind.choices)
    name = forms.RegexField(
        r"\A\w[\w .+-]*\Z",
        label=_("Name"),
        max_length=50,
        required=False,
        strip=True,
        help_text=_(
            "For results and exports. Editors never see it. "
            "Leave it empty to name it after its kind."
        ),
        error_messages={"invalid": _("Use letters, digits, spaces and hyphens.")},
    )
    model = forms.ModelChoiceField(
        ModelVersion.objects.usable().only("name").order_by("-is_current", "-pk"),
        label=_("Model version"),
        required=False,
        empty_label=None,
    )
    verifier = verifier_field(
        _("Verifier"), _("It chooses among the model’s candidates, as on the desk.")
    )
    least_over = forms.IntegerField(
        label=_("Minimum excess (%)"), min_value=1, max_value=100, initial=10, required=False
    )
    most_over = forms.IntegerField(
        label=_("Maximum excess (%)"), min_value=1, max_value=100, initial=30, required=False
    )

    def __init__(self, *args: Any, language: str = Language.JAPANESE, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.language = language
        model_field: Any = self.fields["model"]
        model_field.queryset = model_field.queryset.filter(language=language)
        if language != Language.JAPANESE:
            del self.fields["verifier"]

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("kind") in KINDS_WITH_MODEL and not data.get("model"):
            reason = why_no_model(self.language)
            required = self.fields["model"].error_messages["required"]
            self.add_error("model", gettext(reason) if reason else required)
        low, high = data.get("least_over"), data.get("most_over")
        if data.get("kind") == Condition.Kind.OVERLENGTH and not (low and high and low <= high):
            self.add_error(None, _("Give the least and the most excess, the smaller one first."))


class DraftUploadForm(forms.Form):
    prefix = "up"
    file = forms.FileField(
        label=_("File"),
        help_text=_("JSON lines or CSV, with id, text and perhaps slot for each draft."),
    )

    def __init__(self, study: Study, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.fields["condition"] = forms.ModelChoiceField(
            study.conditions.filter(kind=Condition.Kind.UPLOADED),
            label=_("Condition"),
            empty_label=None,
        )
        self.fields["slot"] = forms.ModelChoiceField(
            study.slots.all(),
            label=_("Slot, for rows that name none"),
            required=False,
            empty_label=None if study.slots.count() == 1 else "—",
        )

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        if (file.size or 0) > _MAX_MEGABYTES * 2**20:
            message = _("The file is larger than %(number)s MB.")
            raise forms.ValidationError(message % {"number": _MAX_MEGABYTES})
        return file
