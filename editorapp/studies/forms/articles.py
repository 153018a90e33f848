"""Choosing a study's articles."""

from django import forms

from editorapp.articles.models import Revision
from editorapp.studies.planning.changes import MAX_CANDIDATES


class ChoiceForm(forms.Form):
    ticked = forms.ModelMultipleChoiceField(Revision.objects.only("pk"), required=False)
    number = forms.IntegerField(min_value=1, max_value=MAX_CANDIDATES, required=False)
