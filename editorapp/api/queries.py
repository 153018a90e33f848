"""The parameters that a call takes in its address."""

from typing import Any

from rest_framework import serializers

from editorapp.api.fields import ArticleIdField, SectionField, SlotNameField, UTCDateTimeField
from editorapp.api.limits import MAX_PAGE_SIZE
from editorapp.api.serializers import ARTICLE_STATES, LANGUAGES, StrictSerializer
from editorapp.desk.models import Edit
from editorapp.jobs.models import JobState
from editorapp.studies.models import Study


class PageQuerySerializer(StrictSerializer):
    cursor = serializers.CharField(required=False, help_text="Where an earlier page ended.")
    size = serializers.IntegerField(
        min_value=1, max_value=MAX_PAGE_SIZE, default=100, help_text="The most results on a page."
    )


class ArticleQuerySerializer(PageQuerySerializer):
    q = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=200,
        help_text="Words that must all be in the id, title, body or published summaries, "
        "in any width or case.",
    )
    state = serializers.ChoiceField(
        ARTICLE_STATES, required=False, help_text="One of its `states`."
    )
    urgent = serializers.BooleanField(required=False)
    section = SectionField(required=False)
    language = serializers.ChoiceField(LANGUAGES, required=False)
    since = UTCDateTimeField(
        required=False, help_text="Its current text came at or after this time."
    )


class ErasureQuerySerializer(StrictSerializer):
    study = serializers.CharField(
        required=False, help_text="The name of the running study that has the article, if one does."
    )


class RevisionQuerySerializer(PageQuerySerializer):
    article = ArticleIdField()


class ArticleSlotQuerySerializer(PageQuerySerializer):
    article = ArticleIdField(required=False)
    slot = SlotNameField(required=False)


class SummaryQuerySerializer(ArticleSlotQuerySerializer):
    since = UTCDateTimeField(required=False, help_text="Changed at or after this time.")


class JobQuerySerializer(ArticleSlotQuerySerializer):
    state = serializers.ChoiceField(JobState.values, required=False)


class EditQuerySerializer(ArticleSlotQuerySerializer):
    state = serializers.ChoiceField(Edit.State.values, required=False)
    since = UTCDateTimeField(required=False, help_text="Started at or after this time.")


class EditExportQuerySerializer(StrictSerializer):
    first = serializers.DateField(required=False, help_text="A day, in the desk's time zone.")
    last = serializers.DateField(required=False, help_text="The last day to include.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "first" in attrs and "last" in attrs and attrs["last"] < attrs["first"]:
            raise serializers.ValidationError({"last": "The last day is before the first day."})
        return attrs


class StudyQuerySerializer(PageQuerySerializer):
    state = serializers.ChoiceField(Study.State.values, required=False)


class StudyExportQuerySerializer(StrictSerializer):
    articles = serializers.BooleanField(default=False, help_text="Include the articles' texts.")
    summaries = serializers.BooleanField(default=False, help_text="Include drafts and summaries.")
