"""Selecting a study's articles, or the days of a report."""

from functools import partial

from django import forms
from django.utils.translation import gettext_lazy as _

from editorapp.articles.models import Revision
from editorapp.studies.planning.changes import MAX_CANDIDATES

_DAY_INPUT = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
_day_field = partial(forms.DateField, required=False, input_formats=["%Y-%m-%d"], widget=_DAY_INPUT)


class ArticleChoiceForm(forms.Form):
    ticked = forms.ModelMultipleChoiceField(Revision.objects.only("pk"), required=False)
    number = forms.IntegerField(min_value=1, max_value=MAX_CANDIDATES, required=False)


class DateRangeForm(forms.Form):
    first = _day_field(label=_("First day"))
    last = _day_field(label=_("Last day"))

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", _("The last day is before the first day."))
