"""The upload of files, and a source's settings."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from editorapp.core.outbound.forms import AddressField, EndpointForm
from editorapp.sources import uploads
from editorapp.sources.models import Source

_MAX_MINUTES = 24 * 60


def too_large_message() -> str:
    message = _("An upload can hold %(number)s MB. Send it in parts, or use import_articles.")
    return message % {"number": uploads.MAX_MEGABYTES}


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    widget = _FilesInput

    def clean(self, data: Sequence[UploadedFile], initial: Any = None) -> list[UploadedFile]:
        if sum(file.size or 0 for file in data) > uploads.MAX_MEGABYTES * 2**20:
            raise forms.ValidationError(too_large_message())
        self.validate(data)
        clean_one = super().clean
        return [clean_one(file) for file in data]


class UploadForm(forms.Form):
    files = _FilesField(label=_("Choose files, or drop them on this page"), allow_empty_file=True)  # type: ignore[assignment]


class SourceForm(EndpointForm):
    address = AddressField(
        label=_("Address of the feed"),
        help_text=_(
            "A password goes in it as in https://user:password@example.jp/wire.xml. "
            "Neither that nor anything after a “?” is shown again."
        ),
    )
    minutes = forms.IntegerField(
        label=_("Minutes between polls"), min_value=1, max_value=_MAX_MINUTES, initial=5
    )
    allows_private = forms.BooleanField(
        label=_("Allow private addresses"),
        required=False,
        help_text=_("Only for a server of your own: it could redirect Tanzaku to any other."),
    )

    class Meta:
        model = Source
        fields = ("name", "minutes", "allows_private")
