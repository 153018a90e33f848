"""The paste form."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from editorapp.articles.incoming import Incoming
from editorapp.articles.models import MAX_BODY_LENGTH, MAX_TITLE_LENGTH


class PasteForm(forms.Form):
    title = forms.CharField(
        label=_("Headline (optional)"), required=False, strip=False, max_length=MAX_TITLE_LENGTH
    )
    body = forms.CharField(
        label=_("Body"), strip=False, max_length=MAX_BODY_LENGTH, widget=forms.Textarea
    )

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data, label_suffix="")
        for field in self.fields.values():
            field.widget.attrs["lang"] = "ja"
            del field.widget.attrs["maxlength"]  # A browser would cut a long paste in silence.
        self.fields["body"].widget.attrs["autofocus"] = True

    def clean_body(self) -> str:
        body: str = self.cleaned_data["body"]
        if not body.strip():
            raise forms.ValidationError(self.fields["body"].error_messages["required"])
        return body.replace("\r\n", "\n")  # The browser added the carriage returns.

    def article(self) -> Incoming:
        return Incoming(self.cleaned_data["title"], self.cleaned_data["body"])
