"""The schedule, the upload of an archive, and adding and assigning a model."""

from pathlib import PurePath
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from editorapp.drafting import languages
from editorapp.drafting.models import ModelVersion, Slot
from editorapp.learning.models import Schedule

MAX_MEGABYTES = 50


class ScheduleForm(forms.ModelForm):  # type: ignore[type-arg]
    frequency = forms.ChoiceField(label=_("Retrain"), choices=Schedule.Frequency.choices)
    weekday = forms.TypedChoiceField(
        label=_("Day, if weekly"), choices=list(WEEKDAYS.items()), coerce=int
    )
    time = forms.TimeField(
        label=_("Time"),
        widget=forms.TimeInput({"type": "time"}, format="%H:%M"),
        help_text=_("An hourly schedule uses only the minutes."),
    )
    least_new = forms.IntegerField(
        label=_("Only once there are this many new summaries"), min_value=1, max_value=1_000_000
    )
    promotes_itself = forms.BooleanField(
        label=_("Use a model as soon as it passes the gate, without waiting for an admin"),
        required=False,
    )

    class Meta:
        model = Schedule
        fields = ("frequency", "weekday", "time", "least_new", "promotes_itself")


class HuggingFaceForm(forms.Form):
    source = forms.RegexField(
        r"\A(hf:|https://huggingface\.co/)?(~?/[^/].*|\w[\w.-]*(/[\w.-]+)?/?)\Z",
        label=_("Name on the hub, or folder"),
        max_length=500,
        strip=True,
        help_text=_("As in google/flan-t5-base. Every worker must have a folder at the same path."),
        error_messages={"invalid": _("Give a name on the hub, or a folder’s full path.")},
    )
    language = forms.ChoiceField(label=_("Language"), choices=languages.NAMES)
    name = forms.CharField(
        label=_("Name"),
        max_length=100,
        required=False,
        help_text=_("For pages and exports. Leave it empty to keep the model’s own."),
    )

    def clean_source(self) -> str:
        source: str = self.cleaned_data["source"]
        return source.removeprefix("hf:").removeprefix("https://huggingface.co/").rstrip("/")

    def clean_name(self) -> str:
        own = PurePath(self.cleaned_data.get("source", "")).name[:100]
        return str(self.cleaned_data["name"] or own)


class AssignmentForm(forms.Form):
    """The choice of one slot's model."""

    model = forms.ModelChoiceField(ModelVersion.objects.none(), required=False)

    def __init__(self, slot: Slot, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"model": slot.model_version_id}, auto_id=f"%s-{slot.pk}")
        versions = ModelVersion.objects.usable().filter(language=slot.language).without_files()
        field: Any = self.fields["model"]
        field.queryset = versions.order_by("-pk")
        default = versions.filter(is_current=True).first() or _("None")
        field.empty_label = _("Default (%(name)s)") % {"name": default}


class ArchiveForm(forms.Form):
    file = forms.FileField(
        label=_("File"), help_text=_("JSON lines, with title, body and summaries for each article.")
    )

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        if (file.size or 0) > MAX_MEGABYTES * 2**20:
            message = _("The file is larger than %(number)s MB. Add it in parts.")
            raise forms.ValidationError(message % {"number": MAX_MEGABYTES})
        return file
