"""The page on which an editor chooses sections."""

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from editorapp.core.pages import form_page, page, posted
from editorapp.core.roles import Ability, signed_in
from editorapp.desk import sections


class SectionsForm(forms.Form):
    def __init__(self, data: QueryDict | None, offered: list[str], chosen: list[str]) -> None:
        super().__init__(data)
        self.fields["sections"] = forms.MultipleChoiceField(
            label=_("Sections to keep to"),
            choices=[(name, name) for name in offered],
            initial=chosen,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )


@page(Ability.EDIT, post=True)
def my_sections(request: HttpRequest) -> HttpResponse:
    editor = signed_in(request)
    offered = sections.offered_to(editor)
    form = SectionsForm(posted(request), offered, sections.chosen_by(editor))
    if form.is_valid():
        sections.keep_to(editor, form.cleaned_data["sections"])
        return redirect("home")
    return form_page(request, "desk/sections.html", form, offered=offered)
