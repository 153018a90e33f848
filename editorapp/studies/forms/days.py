"""The range of an export."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _


def _day(label: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    return forms.DateField(
        label=label, label_suffix="", required=False, input_formats=["%Y-%m-%d"], widget=widget
    )


class RangeForm(forms.Form):
    first = _day(_("First day"))
    last = _day(_("Last day"))

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", _("The last day is before the first day."))
