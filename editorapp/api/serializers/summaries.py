"""Summaries and drafts, and the texts that `summarize` takes and gives."""

from typing import Any

from rest_framework import serializers

from editorapp.api.fields import (
    ArticleIdField,
    LimitField,
    SlotNameField,
    UntrimmedField,
    UTCDateTimeField,
)
from editorapp.api.serializers.base import FORMS, RULES, StrictSerializer
from editorapp.articles.models import MAX_BODY_LENGTH, MAX_TITLE_LENGTH
from editorapp.drafting.models import Slot
from summarizer.corpus import MAX_SUMMARY_LENGTH
from summarizer.decoding.constraints import LIMIT_PROBLEM, is_limit


class SummarySerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(
        help_text="Of this wording: a correction has another. Keep summaries by article and slot."
    )
    article = ArticleIdField(source="article.key")
    slot = SlotNameField(source="slot.name")
    state = serializers.ChoiceField(
        ["published", "withdrawn", "held"],
        help_text="Take down whatever is not `published`. `held`: the article is cancelled, "
        "withheld or under embargo.",
    )
    text = serializers.CharField(allow_null=True, help_text="Null unless it is `published`.")
    url = serializers.CharField(
        source="article.url", help_text="The story's link. Empty unless it is `published`."
    )
    section = serializers.CharField(source="article.section", help_text="The story's, or empty.")
    stale = serializers.BooleanField(help_text="The article has a newer text than this was for.")
    published_at = UTCDateTimeField()
    modified_at = UTCDateTimeField(source="changed_at")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        instance.stale = instance.stale_at is not None
        if instance.withdrawn_at or instance.hold:
            instance.state = "withdrawn" if instance.withdrawn_at else "held"
            return super().to_representation(instance) | {"text": None, "url": ""}
        instance.state = "published"
        return super().to_representation(instance)


class WithdrawalSerializer(StrictSerializer):
    reason = serializers.CharField(max_length=1000, help_text="Editors see it.")


class DraftSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    article = ArticleIdField(source="revision.article.key")
    revision = serializers.IntegerField(source="revision.number")
    slot = SlotNameField(source="slot.name")
    text = serializers.CharField()
    model = serializers.CharField(source="model_version.name", allow_null=True)
    verifier = serializers.CharField(
        source="verifier.name", allow_null=True, help_text="The verifier that chose it, if any."
    )
    created_at = UTCDateTimeField()


class TextToSummarizeSerializer(StrictSerializer):
    body = UntrimmedField(
        max_length=MAX_BODY_LENGTH, help_text="Plain text, in Japanese or English."
    )
    title = UntrimmedField(
        default="",
        allow_blank=True,
        max_length=MAX_TITLE_LENGTH,
        help_text="Its headline. Drafts are better with one.",
    )
    slot = SlotNameField(required=False)
    limit = LimitField(
        min_value=1,
        max_value=MAX_SUMMARY_LENGTH,
        required=False,
        help_text="Required, unless `slot` gives the limit, rule and form. "
        "A whole number. With the rule `width`, it may end in .5.",
    )
    rule = serializers.ChoiceField(RULES, default="characters", help_text="How to count.")
    form = serializers.ChoiceField(
        FORMS, required=False, help_text="By default, a headline up to 30 (100 in English)."
    )
    count = serializers.IntegerField(
        min_value=1, max_value=5, default=3, help_text="The most drafts to give. One is quickest."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "slot" not in attrs:
            if "limit" not in attrs:
                required = self.fields["limit"].error_messages["required"]
                raise serializers.ValidationError({"limit": required}, "required")
            if not is_limit(attrs["limit"], attrs["rule"]):
                raise serializers.ValidationError({"limit": LIMIT_PROBLEM})
            return attrs
        if {"limit", "rule", "form"} & self.initial_data.keys():
            problem = "A slot has its own limit, rule and form. Leave those out."
            raise serializers.ValidationError({"slot": problem})
        slot = Slot.objects.get(name=attrs["slot"])
        return attrs | {"slot": slot, "limit": slot.limit, "rule": slot.rule, "form": slot.form}


class WordingSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    length = serializers.FloatField(help_text="By the rule. Never over the limit.")


class WordingsSerializer(serializers.Serializer[Any]):
    results = WordingSerializer(many=True, help_text="At least one, best first.")
    model = serializers.CharField()
