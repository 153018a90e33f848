"""Serializer fields that several calls share."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from rest_framework import serializers

from editorapp.articles.models import MAX_KEY_LENGTH, MAX_SECTION_LENGTH, MAX_URL_LENGTH
from editorapp.articles.placements import parse_link, parse_section
from editorapp.drafting.models import Slot
from summarizer.decoding.constraints import without_point


class UntrimmedField(serializers.CharField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(trim_whitespace=False, **kwargs)


class ArticleIdField(UntrimmedField):
    def __init__(self, help_text: str = "The article's id.", **kwargs: Any) -> None:
        super().__init__(max_length=MAX_KEY_LENGTH, help_text=help_text, **kwargs)


class SlotNameField(UntrimmedField):
    """Takes only a slot that exists, or a CMS with a typo would poll an empty list for ever."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=50, help_text="The slot's name.", **kwargs)

    def run_validators(self, value: Any) -> None:
        super().run_validators(value)  # First, since PostgreSQL cannot be asked about a NUL.
        if not Slot.objects.filter(name=value).exists():
            raise serializers.ValidationError("There is no slot of this name.")


class LimitField(serializers.FloatField):
    """Takes and gives a whole limit as an integer."""

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):
            self.fail("invalid")
        return without_point(super().to_internal_value(data))

    def to_representation(self, value: float) -> Any:
        return without_point(value)


class UTCDateTimeField(serializers.DateTimeField):
    """Gives a time in UTC, and takes one only with its time zone."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(default_timezone=UTC, **kwargs)

    def to_internal_value(self, value: Any) -> datetime:
        with suppress(AttributeError, ValueError):
            time = datetime.fromisoformat(value.upper())
            if time.tzinfo and 1000 < time.year < 9999:
                return time.astimezone(UTC)
        problem = (
            "Give a time with its zone, as in 2026-04-12T09:00:00+09:00, in a year from 1001 to "
            "9998."
        )
        if " " in str(value):
            problem += " In an address, write + as %2B."
        raise serializers.ValidationError(problem)


class LinkField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        if (link := parse_link(super().to_internal_value(data))) is None:
            raise serializers.ValidationError(
                f"Give an http or https address of up to {MAX_URL_LENGTH:,} characters, "
                "with no spaces and no password."
            )
        return link


class SectionField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        if (section := parse_section(super().to_internal_value(data))) is None:
            raise serializers.ValidationError(
                f"Give a name of up to {MAX_SECTION_LENGTH} characters, with no control characters."
            )
        return section
