"""What the API only lists: edits, slots, models, jobs and studies."""

from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from editorapp.api.fields import (
    ArticleIdField,
    LimitField,
    SlotNameField,
    UTCDateTimeField,
)
from editorapp.api.serializers.base import FORMS, LANGUAGES, RULES
from editorapp.desk.models import Edit
from editorapp.jobs.models import JobState
from editorapp.studies.models import Condition, Study


class EditSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(help_text="`edit` in the CSV export.")
    article = ArticleIdField(source="claim.article.key")
    revision = serializers.IntegerField(source="claim.revision.number")
    slot = SlotNameField(source="slot.name")
    editor = serializers.CharField(source="claim.editor.username")
    state = serializers.ChoiceField(Edit.State.values)
    draft = serializers.CharField(
        source="draft.text", allow_null=True, help_text="What the editor started from."
    )
    text = serializers.CharField(help_text="What the editor left. Publish only from `summaries`.")
    started_at = UTCDateTimeField()
    submitted_at = UTCDateTimeField(source="claim.submitted_at", allow_null=True)
    edit_seconds = serializers.FloatField()


class SlotSerializer(serializers.Serializer[Any]):
    name = SlotNameField()
    language = serializers.ChoiceField(LANGUAGES)
    limit = LimitField(help_text="A whole number. With the rule `width`, it may end in .5.")
    rule = serializers.ChoiceField(RULES, help_text="How a text is counted.")
    form = serializers.ChoiceField(FORMS)
    charset = serializers.CharField(help_text="Empty if any character will do.")
    active = serializers.BooleanField(source="is_active", help_text="It gets new summaries.")


@extend_schema_serializer(component_name="Model")
class ModelVersionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    language = serializers.ChoiceField(LANGUAGES)
    checksum = serializers.CharField()
    parent = serializers.CharField(  # type: ignore[assignment]
        source="parent_name", allow_null=True, help_text="The model that it was trained from."
    )
    current = serializers.BooleanField(
        source="is_current", help_text="It is its language's default."
    )
    fault = serializers.CharField(help_text="Why it cannot be loaded, or empty.")
    created_at = UTCDateTimeField()
    pruned_at = UTCDateTimeField(allow_null=True, help_text="When its files were removed.")


class JobSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    article = ArticleIdField("Null if a study keeps it secret.", source="key", allow_null=True)
    slot = SlotNameField(source="slot.name")
    state = serializers.ChoiceField(JobState.values)
    attempts = serializers.IntegerField()
    error = serializers.CharField(help_text="Why it failed, or empty.")
    created_at = UTCDateTimeField()
    finished_at = UTCDateTimeField(allow_null=True)


class ConditionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    kind = serializers.ChoiceField(Condition.Kind.values)


class StudySerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    state = serializers.ChoiceField(Study.State.values)
    slots = serializers.ListField(child=SlotNameField(), source="slots.all")
    conditions = ConditionSerializer(many=True, help_text="The first is the baseline.")
    started_at = UTCDateTimeField(allow_null=True)
    closed_at = UTCDateTimeField(allow_null=True)
