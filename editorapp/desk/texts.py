"""What a submitted text must be. static/desk/field.js trims and finds an empty one likewise."""

import regex
from django.utils.translation import gettext as _

from editorapp.core.refusal import RefusalError
from editorapp.drafting.models import Slot
from summarizer.text.counting import graphemes

# Spaces, and the fillers and zero-width characters that pass for them. Not variation selectors.
_BLANKS = r"\s\u115f\u1160\u200b-\u200f\u2060\u2800\u3164\ufeff\uffa0"
_LEADING_BLANKS = regex.compile(rf"[{_BLANKS}]*")
_TRAILING_BLANKS = regex.compile(rf"(?r)[{_BLANKS}]*")
_VISIBLE = regex.compile(rf"[^{_BLANKS}\p{{Cf}}\p{{M}}\p{{Default_Ignorable_Code_Point}}]")
_CONTROL = regex.compile(r"[\p{Cc}\u202a-\u202e\u2066-\u2069]")
_PILED_MARKS = regex.compile(r"\p{M}{5}")
_MAX_CODE_POINTS = 12
"""In one character. The longest emoji has ten."""


def trim(text: str) -> str:
    return _TRAILING_BLANKS.sub("", _LEADING_BLANKS.sub("", text, count=1), count=1)


def validate(text: str, slot: Slot) -> None:
    """Raise `RefusalError` unless the text can be published in this slot."""
    excess = slot.excess(text)
    if not _VISIBLE.search(text):
        message = _("The %(limit)s-character summary is empty.")
    elif excess > 0:
        message = _("The %(limit)s-character summary is %(excess)s over.")
    elif text.splitlines() != [text]:
        message = _("The %(limit)s-character summary has a line break.")
    elif _CONTROL.search(text):
        message = _("The %(limit)s-character summary has a control character. Type it again.")
    elif _PILED_MARKS.search(text) or max(map(len, graphemes(text))) > _MAX_CODE_POINTS:
        message = _("The %(limit)s-character summary has too many marks on one character.")
    else:
        return
    raise RefusalError(message % {"limit": slot.limit, "excess": excess})
