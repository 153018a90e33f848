"""The forms for pasting an article, and for its embargo."""

from datetime import datetime
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from editorapp.articles.incoming import Incoming
from editorapp.articles.models import (
    MAX_BODY_LENGTH,
    MAX_SECTION_LENGTH,
    MAX_TITLE_LENGTH,
    Revision,
)
from editorapp.articles.placements import parse_link, parse_section

_LAST_YEAR = 9000


class EmbargoField(forms.DateTimeField):
    def __init__(self, **options: Any) -> None:
        widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
        super().__init__(widget=widget, **options)

    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value and value.year > _LAST_YEAR:
            raise forms.ValidationError(self.error_messages["invalid"])
        if value and value <= timezone.now():
            raise forms.ValidationError(_("That time has passed. Check the date."))


class EmbargoForm(forms.Form):
    embargo = EmbargoField()


class PasteForm(forms.Form):
    title = forms.CharField(
        label=_("Headline (optional)"), required=False, strip=False, max_length=MAX_TITLE_LENGTH
    )
    body = forms.CharField(
        label=_("Body"), strip=False, max_length=MAX_BODY_LENGTH, widget=forms.Textarea
    )
    embargo = EmbargoField(
        label=_("Embargo (optional)"),
        required=False,
        help_text=_("If empty, a line such as 【解禁：28日午前5時】 in the text sets it."),
    )
    url = forms.CharField(label=_("Link (optional)"), required=False, widget=forms.URLInput)
    section = forms.CharField(
        label=_("Section (optional)"), required=False, max_length=MAX_SECTION_LENGTH
    )

    def __init__(self, data: QueryDict | None, current: Revision | None = None) -> None:
        """With `current`, the text is a newer one of that article."""
        super().__init__(data, label_suffix="", initial={"title": current and current.title})
        self._current = current
        for name in ("title", "body"):
            attrs = self.fields[name].widget.attrs
            attrs["lang"] = "ja"
            del attrs["maxlength"]  # A browser would cut a long paste in silence.
        self.fields["body"].widget.attrs["autofocus"] = True
        if current:
            self.fields["title"].help_text = _("The headline stays, unless you give a new one.")
            self.fields["section"].help_text = _("If empty, the link and the section stay.")

    def clean_body(self) -> str:
        body: str = self.cleaned_data["body"]
        if not body.strip():
            raise forms.ValidationError(self.fields["body"].error_messages["required"])
        return body.replace("\r\n", "\n")  # The browser added the carriage returns.

    def clean_url(self) -> str | None:
        text = self.cleaned_data["url"]
        if text and not parse_link(text):
            raise forms.ValidationError(_("Give an address that starts with http:// or https://."))
        return parse_link(text)

    def clean_section(self) -> str | None:
        text = self.cleaned_data["section"]
        if text and not parse_section(text):
            raise forms.ValidationError(_("Remove the control characters."))
        return parse_section(text)

    def article(self) -> Incoming:
        title, body = self.cleaned_data["title"], self.cleaned_data["body"]
        url, section, key = self.cleaned_data["url"], self.cleaned_data["section"], ""
        if self._current:
            title, key = title or self._current.title, self._current.article.key
        return Incoming(title, body, key, url=url, section=section)
