"""The admin's pages for review, ratings and the word list."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from editorapp.core.pages import admin_page, form_page, posted
from editorapp.desk.checking import word_groups
from editorapp.desk.models import Preferences
from editorapp.drafting.languages import active_slots
from editorapp.learning.redrafting import redraft_unopened
from summarizer.checks.wordlist import USUAL_EQUIVALENTS


class WorkflowForm(forms.ModelForm):  # type: ignore[type-arg]
    needs_review = forms.BooleanField(
        label=_("A desk chief reviews each submission before it is published"), required=False
    )
    ratings_every = forms.IntegerField(
        label=_("Ask for ratings once in this many articles"),
        min_value=0,
        max_value=1000,
        help_text=_("1 asks every time, and 0 never."),
    )

    class Meta:
        model = Preferences
        fields = ("needs_review", "ratings_every")


class _WordGroupsField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.Textarea({"rows": 7, "lang": "ja"})
        super().__init__(required=False, widget=widget, **options)

    def validate(self, value: str) -> None:
        for number, group in enumerate(word_groups(value), 1):
            if len(group) == 1:
                problem = _(
                    "Line %(line)s has only “%(word)s”. Give two or more, separated by commas."
                )
                raise forms.ValidationError(problem % {"line": number, "word": group[0]})


class WordsForm(forms.ModelForm):  # type: ignore[type-arg]
    equivalents = _WordGroupsField(
        label=_("Equivalents"),
        help_text=_("On each line, words that may stand for each other: 汐見電鉄, 汐電"),
    )
    spellings = _WordGroupsField(
        label=_("House spellings"),
        help_text=_("On each line, the house spelling and then those to replace: 子ども, 子供"),
    )

    class Meta:
        model = Preferences
        fields = ("equivalents", "spellings")


@admin_page
def workflow(request: HttpRequest) -> HttpResponse:
    return _edit(request, WorkflowForm, "settings_form.html", title=_("Review and ratings"))


@admin_page
def words(request: HttpRequest) -> HttpResponse:
    return _edit(request, WordsForm, "settings_pages/words.html", usual=USUAL_EQUIVALENTS)


def _edit(
    request: HttpRequest, form_class: type[WorkflowForm | WordsForm], template: str, **context: Any
) -> HttpResponse:
    form = form_class(posted(request), instance=Preferences.current())
    if not form.is_valid():
        return form_page(request, template, form, **context)
    form.save()
    if "spellings" in form.changed_data:
        for slot in active_slots():
            redraft_unopened(slot)
    messages.success(request, _("Saved."))
    return redirect(request.path)
