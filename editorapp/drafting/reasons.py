"""Translating why a model's job failed. Reasons are stored in English, as the API gives them."""

import re

from django.utils.translation import gettext, gettext_noop

from summarizer.backends.fallback import Fallback

NO_OVERRUN = gettext_noop("The draft did not run over the limit.")
BASE_UNAVAILABLE = gettext_noop(
    "The worker cannot get or run the model’s base. An admin can see why under Status."
)
MODEL_UNAVAILABLE = {BASE_UNAVAILABLE, *(fault.english for fault in Fallback if fault.is_outage)}
"""The reasons that say nothing of the article, and may be gone at the next try."""
_FROM_SUMMARIZER = (
    gettext_noop("The article does not begin with Japanese text."),
    gettext_noop("The article does not begin with English text."),
    gettext_noop("No well-formed draft fits in %(limit)s characters."),
    gettext_noop("No well-formed draft has %(least)s to %(limit)s characters."),
)
_PATTERNS = {
    template: re.compile(re.sub(r"%\\\((\w+)\\\)s", r"(?P<\1>[0-9.]+)", re.escape(template)))
    for template in _FROM_SUMMARIZER
}
_TECHNICAL = re.compile(r"\w+: |.+/.+: ")
"""An exception's name or a file's, and then a library's own words."""


def translate_reason(reason: str) -> str:
    for template, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(reason):
            return gettext(template) % found.groupdict()
    if _TECHNICAL.match(reason):
        return gettext("An unexpected error stopped it (%(detail)s).") % {"detail": reason}
    return gettext(reason)
