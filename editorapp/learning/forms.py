"""The schedule, and the upload of an archive."""

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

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
