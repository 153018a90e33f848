"""What the shapes of requests and responses are built from."""

from datetime import UTC, datetime
from typing import Any

from rest_framework import serializers

from editorapp.articles.models import MAX_KEY_LENGTH
from editorapp.drafting.models import Slot
from summarizer.text.counting import Rule
from summarizer.text.form import Form
from summarizer.text.language import Language

LANGUAGES, RULES, FORMS = ([one.value for one in kind] for kind in (Language, Rule, Form))


class Output(serializers.Serializer[Any]):
    pass


class Input(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        # A misspelt `embargo` must not pass in silence.
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            known = ", ".join(self.fields) or "none"
            problem = f"This name is unknown. The call takes: {known}."
            raise serializers.ValidationError({name: [problem] for name in unknown[:10]})
        return super().to_internal_value(data)


class Text(serializers.CharField):
    """Exactly as it was sent."""

    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, **options)


class ArticleId(Text):
    def __init__(self, help_text: str = "The article's id.", **options: Any) -> None:
        super().__init__(max_length=MAX_KEY_LENGTH, help_text=help_text, **options)


class SlotName(Text):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=50, help_text="The slot's name.", **options)

    def run_validators(self, value: Any) -> None:
        """A CMS with a slip in the name would otherwise poll an empty list for ever."""
        super().run_validators(value)  # First, since PostgreSQL cannot be asked about a NUL.
        if not Slot.objects.filter(name=value).exists():
            raise serializers.ValidationError("There is no slot of this name.")


class Moment(serializers.DateTimeField):
    """Given in UTC, and taken only with a time zone."""

    def __init__(self, **options: Any) -> None:
        super().__init__(default_timezone=UTC, **options)

    def to_internal_value(self, value: Any) -> datetime:
        try:
            moment = datetime.fromisoformat(value.upper())
        except (AttributeError, ValueError):
            moment = None
        if moment is None or moment.tzinfo is None or not 1000 < moment.year < 9999:
            raise serializers.ValidationError(
                "Give a time with its zone, as in 2026-04-12T09:00:00+09:00, in a year from 1001 "
                "to 9998." + " In an address, write + as %2B." * (" " in str(value))
            )
        return moment.astimezone(UTC)
