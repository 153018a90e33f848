"""The bodies of requests and responses.

The OpenAPI document names its components after these classes, and generated clients depend on
those names. It would also publish a class's docstring.
"""

from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from editorapp.api.errors import CODES
from editorapp.api.fields import (
    ArticleIdField,
    LimitField,
    LinkField,
    SectionField,
    SlotNameField,
    UntrimmedField,
    UTCDateTimeField,
)
from editorapp.api.storing import Sent
from editorapp.articles.formats.html_bodies import without_markup
from editorapp.articles.incoming import MAX_VERSION, Incoming, Notice, WireStatus
from editorapp.articles.intake import Outcome
from editorapp.articles.models import MAX_BODY_LENGTH, MAX_TITLE_LENGTH, Status
from editorapp.desk.models import Edit
from editorapp.drafting.models import Slot
from editorapp.jobs.models import JobState
from editorapp.studies.models import Condition, Study
from summarizer.corpus import MAX_SUMMARY_LENGTH
from summarizer.decoding.constraints import LIMIT_PROBLEM, is_limit
from summarizer.text.counting import Rule
from summarizer.text.form import Form
from summarizer.text.language import Language

ARTICLE_STATES = ["waiting", "pending", "published", "stale", "withdrawn"]
LANGUAGES = [language.value for language in Language]
RULES = [rule.value for rule in Rule]
FORMS = [form.value for form in Form]
_WIRE_FIELDS = ("status", "embargo", "version", "issued_at")


class StrictSerializer(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        """Refuse unknown names: a misspelt `embargo` must not pass in silence."""
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            problem = f"This name is unknown. The call takes: {', '.join(self.fields) or 'none'}."
            raise serializers.ValidationError({name: [problem] for name in unknown[:10]})
        return super().to_internal_value(data)


class ErrorSerializer(serializers.Serializer[Any]):
    code = serializers.ChoiceField(list(CODES), help_text="For programs.")
    detail = serializers.CharField(help_text="For people. Its wording may change.")
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.CharField(),
        help_text="What is wrong, by field or parameter. `2.body` is that of a list's third item.",
    )


class ListedArticleSerializer(serializers.Serializer[Any]):
    id = ArticleIdField("The sender's id, or one made from the first text.", source="article.key")
    label = serializers.CharField(help_text="What the queue calls it.")  # type: ignore[assignment]
    language = serializers.ChoiceField(LANGUAGES)
    revision = serializers.IntegerField(
        source="number", help_text="The number of its current text, from 1."
    )
    received_at = UTCDateTimeField(help_text="When that text came.")
    urgent = serializers.BooleanField(source="article.is_urgent")
    url = serializers.CharField(source="article.url", help_text="The story's link, or empty.")
    section = serializers.CharField(source="article.section", help_text="Its section, or empty.")
    status = serializers.ChoiceField(Status.values, source="dispatch.status")
    embargo = UTCDateTimeField(source="dispatch.embargo_end", allow_null=True)
    version = serializers.IntegerField(
        source="dispatch.version", allow_null=True, help_text="The sender's own number."
    )
    issued_at = UTCDateTimeField(
        source="dispatch.issued_at", allow_null=True, help_text="The sender's own time."
    )
    held = serializers.BooleanField(
        source="dispatch.is_held_back",
        help_text="Its status or embargo keeps its summaries back, and no chief has let it out.",
    )
    states = serializers.ListField(
        child=serializers.ChoiceField(ARTICLE_STATES),
        help_text="All that hold: it is `waiting` for an editor, is `pending` review, or has a "
        "summary that is `published`, `stale` or `withdrawn`.",
    )


class ArticleSerializer(ListedArticleSerializer):
    title = serializers.CharField()
    body = serializers.CharField()


class RevisionSerializer(serializers.Serializer[Any]):
    article = ArticleIdField(source="article.key")
    revision = serializers.IntegerField(source="number")
    title = serializers.CharField()
    body = serializers.CharField()
    language = serializers.ChoiceField(LANGUAGES)
    received_at = UTCDateTimeField()


class SentArticleSerializer(StrictSerializer):
    id = ArticleIdField("Yours. Without one, an id is made from the text.", required=False)
    title = UntrimmedField(required=False, allow_blank=True, max_length=MAX_TITLE_LENGTH)
    body = UntrimmedField(
        required=False,
        max_length=MAX_BODY_LENGTH,
        help_text="Plain text, or HTML, which is stored as plain text. "
        "Leave it and `title` out to change only the fields below.",
    )
    urgent = serializers.BooleanField(required=False, help_text="Left out, it stays as it is.")
    url = LinkField(
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="The story's link, http or https. Left out or null, it stays. Empty, it goes.",
    )
    section = SectionField(
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="Left out or null, it stays. Empty, it goes.",
    )
    status = serializers.ChoiceField(
        Status.values, required=False, help_text="Only a `usable` article's summaries go out."
    )
    embargo = UTCDateTimeField(
        required=False, allow_null=True, help_text="None goes out before this time."
    )
    version = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=0,
        max_value=MAX_VERSION,
        help_text="A lower one than is stored is skipped.",
    )
    issued_at = UTCDateTimeField(
        required=False, allow_null=True, help_text="Gives the order where `version` does not."
    )

    def validate(self, attrs: dict[str, Any]) -> Sent:
        key = attrs.get("id", "")
        urgent = attrs.get("urgent")
        wire = {name: attrs[name] for name in _WIRE_FIELDS if name in attrs}
        url, section = attrs.get("url"), attrs.get("section")
        has_details = wire or (urgent, url, section) != (None, None, None)
        needs_no_text = key and "title" not in attrs and has_details
        if "body" not in attrs and not needs_no_text:
            raise serializers.ValidationError({"body": "This field is required."})
        if key and not key.strip():
            raise serializers.ValidationError({"id": "This field may not be blank."})
        try:
            status = Status(wire.get("status", Status.USABLE))
            wire_status = WireStatus(**wire | {"status": status}) if wire else None
            if "body" not in attrs:
                notice = Notice(key, wire_status) if wire_status else None
                return Sent(key, notice, urgent, url=url, section=section)
            title, body = attrs.get("title", ""), attrs["body"]
            text = Incoming(title, body, key, bool(urgent), wire_status, url, section)
            text = without_markup(text)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None
        return Sent(text.key, text, urgent, has_id=bool(key))


class ReceiptSerializer(serializers.Serializer[Any]):
    id = ArticleIdField()
    outcome = serializers.ChoiceField(
        [outcome.value for outcome in Outcome],
        help_text="`updated`: a new revision. `earlier`: skipped, since a later one is stored. "
        "`restated`: the text stands, and something else has changed. "
        "`erased`: skipped, since an article with this id or text has been erased.",
    )
    warning = serializers.CharField(
        required=False,
        help_text="Present if the text shares nearly nothing with the one that had this id, "
        "or if a status may have missed its article.",
    )


class ReceiptsSerializer(serializers.Serializer[Any]):
    results = ReceiptSerializer(many=True, help_text="In the order sent.")


class ImportSerializer(ReceiptsSerializer):
    format = serializers.CharField(help_text="What the file was taken for, for people to read.")
    skipped = serializers.ListField(
        child=serializers.CharField(), help_text="A sentence for each thing left out."
    )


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
