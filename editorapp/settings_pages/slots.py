"""The admin's pages for slots."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from editorapp.core.pages import admin_page, form_page, posted
from editorapp.desk.models import Edit
from editorapp.drafting import languages
from editorapp.drafting.models import Slot
from editorapp.drafting.slots import remove_slot, save_slot
from editorapp.learning.redrafting import redraft_unopened
from editorapp.studies.models import Study
from summarizer.checks.charset import Charset
from summarizer.corpus import MAX_SUMMARY_LENGTH
from summarizer.decoding.constraints import is_limit
from summarizer.text.counting import Rule
from summarizer.text.form import Form
from summarizer.text.house_style import Width
from summarizer.text.language import Language

_RULES = {
    Rule.CHARACTERS.value: _("Every character counts 1"),
    Rule.WIDTH.value: _("Half-width characters count 0.5"),
    Rule.VERTICAL.value: _("Vertical: two half-width digits share a cell"),
}
_FORMS = {
    "": _("A headline up to 30 (100 in English), sentences above"),
    Form.HEADLINE.value: _("Headline"),
    Form.SENTENCES.value: _("Sentences"),
}
_CHARSETS = {"": _("Any"), Charset.JIS_X_0208.value: "JIS X 0208"}
_WIDTHS = {
    Width.AS_WRITTEN.value: _("As in the article"),
    Width.HALF.value: _("Half-width: 12, AI"),
    Width.FULL.value: _("Full-width: １２, ＡＩ"),
}


class NewSlotForm(forms.ModelForm):  # type: ignore[type-arg]
    name = forms.SlugField(
        label=_("Name"),
        max_length=50,
        allow_unicode=True,
        help_text=_("Names the slot in feeds and exports, as in sign-13."),
        error_messages={
            "unique": _("This name is taken."),
            "invalid": _("Use only letters, digits, hyphens and underscores, with no spaces."),
        },
    )
    language = forms.ChoiceField(
        label=_("Language"),
        choices=languages.NAMES,
        required=False,
        help_text=_("An article gets the slots of its own language. Spaces count as characters."),
    )
    limit = forms.FloatField(
        label=_("Limit"),
        min_value=1,
        max_value=MAX_SUMMARY_LENGTH,
        widget=forms.NumberInput({"step": 0.5}),
        help_text=_("A whole number. If half-width characters count 0.5, it may be one like 13.5."),
    )
    rule = forms.ChoiceField(label=_("Counting"), choices=_RULES)
    form = forms.ChoiceField(label=_("Form"), choices=_FORMS, required=False)
    charset = forms.ChoiceField(label=_("Character set"), choices=_CHARSETS, required=False)
    width = forms.ChoiceField(label=_("Digits and letters"), choices=_WIDTHS, required=False)

    class Meta:
        model = Slot
        fields = ("name", "language", "limit", "rule", "form", "charset", "width")

    def clean(self) -> None:
        super().clean()
        limit, rule = self.cleaned_data.get("limit"), self.cleaned_data.get("rule")
        if limit and rule and not is_limit(limit, rule):
            problem = _("Give a whole number, or one like 13.5 if half-width characters count 0.5.")
            self.add_error("limit", problem)

    def clean_language(self) -> str:
        return str(self.cleaned_data["language"] or Language.JAPANESE)

    def clean_form(self) -> str:
        data = self.cleaned_data
        language = Language(data.get("language", Language.JAPANESE))
        return str(data["form"] or Form.for_limit(data.get("limit", 0), language))


class EditSlotForm(forms.ModelForm):  # type: ignore[type-arg]
    """The fields that may change. Stored drafts and timings were measured by the others."""

    charset = forms.ChoiceField(label=_("Character set"), choices=_CHARSETS, required=False)
    width = forms.ChoiceField(label=_("Digits and letters"), choices=_WIDTHS, required=False)
    is_active = forms.BooleanField(label=_("In use"), required=False)

    class Meta:
        model = Slot
        fields = ("charset", "width", "is_active")

    def clean_is_active(self) -> bool:
        if not self.cleaned_data["is_active"] and _is_last_active(self.instance):
            raise forms.ValidationError(_("At least one slot must stay in use."))
        return bool(self.cleaned_data["is_active"])


@admin_page
def slots(request: HttpRequest) -> HttpResponse:
    form = NewSlotForm(posted(request))
    if form.is_valid():
        save_slot(form.instance)
        messages.success(request, _("The slot will be on the desk from the next article."))
        return redirect("slots")
    rows = {
        slot: [
            languages.NAMES[slot.language],
            slot.limit,
            _RULES[slot.rule],
            _FORMS[slot.form],
            _CHARSETS[slot.charset],
            _WIDTHS[slot.width],
        ]
        for slot in Slot.objects.all()
    }
    no_model = languages.missing_english_model()
    return form_page(request, "settings_pages/slots.html", form, rows=rows, no_model=no_model)


@admin_page
def edit_slot(request: HttpRequest, pk: int) -> HttpResponse:
    slot = get_object_or_404(Slot, pk=pk)
    if "remove" in request.POST:
        if _is_last_active(slot):
            messages.error(request, _("At least one slot must stay in use."))
        elif Study.objects.filter(slots=slot).exists():
            messages.error(request, _("A study uses this slot. Take it out of use instead."))
        elif Edit.objects.filter(slot=slot).exists() or not remove_slot(slot):
            messages.error(request, _("This slot has edits. Take it out of use instead."))
        else:
            messages.success(request, _("The slot has been removed."))
        return redirect("slots")
    form = EditSlotForm(posted(request), instance=slot)
    if form.is_valid():
        save_slot(slot)
        if slot.is_active and "width" in form.changed_data:
            redraft_unopened(slot)
        messages.success(request, _("Saved."))
        return redirect("slots")
    return form_page(request, "settings_pages/slot.html", form, title=slot.name)


def _is_last_active(slot: Slot) -> bool:
    return not Slot.objects.filter(is_active=True).exclude(pk=slot.pk).exists()
