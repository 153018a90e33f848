"""What the desk's script sends. Ids are checked against the claim in `context`."""

import math
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from rest_framework import serializers

from editorapp.articles.models import MAX_BODY_LENGTH, Revision
from editorapp.desk.editing import TextChange
from editorapp.desk.models import RATINGS, Claim, Edit, Event
from editorapp.desk.shown_warnings import ShownWarning
from editorapp.desk.timing import Action, Phase
from editorapp.drafting.models import Draft, HelpRequest
from summarizer.corpus import MAX_SUMMARY_LENGTH

_YEAR_IN_MILLISECONDS = 365 * 24 * 3600 * 1000


class EditField(serializers.IntegerField):
    def run_validation(self, data: Any = serializers.empty) -> Edit:
        edits: dict[int, Edit] = self.context["edits"]
        if (edit := edits.get(super().run_validation(data))) is None:
            raise serializers.ValidationError("Not an edit of this claim.")
        return edit


class RevisionField(serializers.PrimaryKeyRelatedField[Revision]):
    """The text of the article that the page shows."""

    def get_queryset(self) -> QuerySet[Revision]:
        claim: Claim = self.context["claim"]
        texts = Revision.objects.filter(article=claim.article_id)
        return texts if claim.is_daily else texts.filter(pk=claim.revision_id)

    def to_internal_value(self, data: Any) -> Revision:
        claim: Claim = self.context["claim"]
        return claim.revision if data == claim.revision_id else super().to_internal_value(data)


class MillisecondsField(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        value = super().to_internal_value(data)
        if not (math.isfinite(value) and 0 <= value <= _YEAR_IN_MILLISECONDS):
            raise serializers.ValidationError("Not a time within a year of opening the page.")
        return value


class EventSerializer(serializers.Serializer[Event]):
    sequence = serializers.IntegerField(min_value=0, max_value=2**31 - 1)
    milliseconds = MillisecondsField()
    edit = EditField()
    phase = serializers.ChoiceField([phase.value for phase in Phase])
    action = serializers.ChoiceField([action.value for action in Action])
    inserted = serializers.IntegerField(min_value=0, max_value=MAX_BODY_LENGTH, default=0)
    deleted = serializers.IntegerField(min_value=0, max_value=MAX_BODY_LENGTH, default=0)

    def validate(self, attrs: dict[str, Any]) -> Event:
        return Event(**attrs)


class ChangeSerializer(serializers.Serializer[TextChange]):
    edit = EditField()
    text = serializers.CharField(
        allow_blank=True, trim_whitespace=False, max_length=MAX_BODY_LENGTH
    )
    stamp = serializers.RegexField(r"\A[0-9a-f-]{36}:[0-9]{1,9}\Z")
    seen = serializers.CharField(allow_blank=True, max_length=64)
    draft = serializers.PrimaryKeyRelatedField(
        queryset=Draft.objects.all(), allow_null=True, default=None
    )

    def validate(self, attrs: dict[str, Any]) -> TextChange:
        change = TextChange(**attrs)
        place = (change.edit.claim.article_id, change.edit.slot_id)
        if change.draft and (change.draft.revision.article_id, change.draft.slot_id) != place:
            raise serializers.ValidationError({"draft": "Not a draft for this article and slot."})
        return change


class WarningSerializer(serializers.Serializer[ShownWarning]):
    words = serializers.CharField(
        allow_blank=True, trim_whitespace=False, max_length=MAX_BODY_LENGTH
    )
    verifier = serializers.BooleanField()

    def validate(self, attrs: dict[str, Any]) -> ShownWarning:
        return ShownWarning(attrs["words"], attrs["verifier"])


class EditWarningsSerializer(serializers.Serializer[None]):
    edit = EditField()
    shown = WarningSerializer(many=True)


class ReportSerializer(serializers.Serializer[None]):
    """Everything a page has not yet had confirmed."""

    page = serializers.UUIDField()
    age = MillisecondsField(help_text="The page's clock at the moment of sending.")
    revision = RevisionField(required=False)
    events = EventSerializer(many=True, default=list)
    changes = ChangeSerializer(many=True, default=list)
    warnings = EditWarningsSerializer(many=True, default=list)


class TextSerializer(serializers.Serializer[None]):
    edit = EditField()
    text = serializers.CharField(allow_blank=True, trim_whitespace=False)


class SubmissionSerializer(ReportSerializer):
    texts = TextSerializer(many=True)
    withdrawn = serializers.ListField(child=serializers.IntegerField(), default=list)
    copied = serializers.BooleanField(default=False)


class RatingSerializer(serializers.Serializer[None]):
    edit = EditField()
    name = serializers.ChoiceField(RATINGS)
    score = serializers.IntegerField(min_value=1, max_value=5)


class RatingsSerializer(ReportSerializer):
    ratings = RatingSerializer(many=True, default=list)


class SkipSerializer(ReportSerializer):
    reason = serializers.ChoiceField(Claim.SKIP_CHOICES, default=Claim.SkipReason.OTHER)
    note = serializers.CharField(allow_blank=True, default="")


class HandoverSerializer(ReportSerializer):
    to = serializers.PrimaryKeyRelatedField(
        queryset=User.objects.all(), allow_null=True, default=None
    )
    note = serializers.CharField(allow_blank=True, default="", max_length=500)


class ParkSerializer(ReportSerializer):
    article = serializers.IntegerField(help_text="The article to open instead.")


class CheckSerializer(serializers.Serializer[None]):
    revision = RevisionField()
    texts = TextSerializer(many=True)


class HelpSerializer(serializers.Serializer[None]):
    revision = RevisionField()
    edit = EditField()
    kind = serializers.ChoiceField(HelpRequest.Kind.values)
    text = serializers.CharField(
        allow_blank=True, trim_whitespace=False, max_length=MAX_BODY_LENGTH
    )
    words = serializers.ListField(
        child=serializers.CharField(max_length=MAX_BODY_LENGTH),
        max_length=MAX_SUMMARY_LENGTH,
        default=list,
    )

    def validate_kind(self, kind: str) -> str:
        if kind not in self.context["claim"].help_kinds:
            raise serializers.ValidationError("This study does not allow that help.")
        return kind
