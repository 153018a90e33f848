from django import template
from django.utils.translation import get_language

from editorapp.core.reasons import Reason, in_language

register = template.Library()


@register.filter
def for_reader(reason: Reason) -> str:
    return in_language(reason, get_language())
