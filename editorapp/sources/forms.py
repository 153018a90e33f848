"""The upload of files, and a source's settings."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from editorapp.sources import uploads
from editorapp.sources.addresses import Target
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


class _UrlInput(forms.TextInput):
    def format_value(self, value: Any) -> str | None:
        """Leave out an address that may hold a secret, when a refused form is shown again."""
        return None if "@" in str(value) or "?" in str(value) else super().format_value(value)


class SourceForm(forms.ModelForm):  # type: ignore[type-arg]
    name = forms.CharField(
        label=_("Name"), max_length=50, error_messages={"unique": _("This name is taken.")}
    )
    address = forms.CharField(
        label=_("Address of the feed"),
        max_length=2000,
        widget=_UrlInput({"inputmode": "url", "autocomplete": "off", "spellcheck": "false"}),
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

    field_order = ("name", "address")

    class Meta:
        model = Source
        fields = ("name", "minutes", "allows_private")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.fields["address"].required = False
            self.fields["address"].label = _("New address, if it has changed")

    def clean_address(self) -> str:
        url: str = self.cleaned_data["address"] or self.instance.url
        try:
            Target.of(url)
        except ValueError:
            is_valid = False
        else:  # An unescaped “/” or “#” in a password would turn its start into the host.
            server = urlsplit(url).netloc
            is_valid = ":" not in server or server.count("@") == url.count("@")
        if not is_valid:
            raise forms.ValidationError(
                _(
                    "This is no http:// or https:// address. In a password, write punctuation "
                    "percent-encoded."
                )
            )
        self.instance.url = url
        return url
