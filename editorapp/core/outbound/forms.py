"""What the forms for a source and for a webhook share."""

from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.utils.translation import gettext_lazy as _

from editorapp.core.encryption import is_readable
from editorapp.core.outbound.addresses import Target


class _UrlInput(forms.TextInput):
    def format_value(self, value: Any) -> str | None:
        """Leave out an address that may hold a secret, when a refused form is shown again."""
        return None if "@" in str(value) or "?" in str(value) else super().format_value(value)


class AddressField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        widget = _UrlInput({"inputmode": "url", "autocomplete": "off", "spellcheck": "false"})
        super().__init__(max_length=2000, widget=widget, **kwargs)


class EndpointForm(forms.ModelForm):  # type: ignore[type-arg]
    """The form of an `Endpoint`. A subclass adds an `AddressField` named `address`."""

    name = forms.CharField(
        label=_("Name"), max_length=50, error_messages={"unique": _("This name is taken.")}
    )

    field_order = ("name", "address")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.fields["address"].required = False
            self.fields["address"].label = _("New address, if it has changed")

    def clean_address(self) -> str:
        url: str = self.cleaned_data["address"]
        if not url:
            return url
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
        # The same address would be encrypted differently, and so pass for a new one.
        if not is_readable(self.instance.encrypted_url) or url != self.instance.url:
            self.instance.url = url
        return url
