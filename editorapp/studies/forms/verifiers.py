"""The choice of a verifier, for a study or for one of its conditions."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from editorapp.drafting.models import VerifierVersion


def verifier_field(label: Any, help_text: Any) -> "forms.ModelChoiceField[VerifierVersion]":
    return forms.ModelChoiceField(
        VerifierVersion.objects.only("name").order_by("-pk"),
        label=label,
        help_text=help_text,
        required=False,
        empty_label=_("None"),
    )
