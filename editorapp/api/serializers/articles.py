"""Articles, as they are sent and listed."""

from typing import Any

from rest_framework import serializers

from editorapp.api.fields import (
    ArticleIdField,
    LinkField,
    SectionField,
    UntrimmedField,
    UTCDateTimeField,
)
from editorapp.api.serializers.base import LANGUAGES, StrictSerializer
from editorapp.api.storing import Sent
from editorapp.articles.formats.html_bodies import without_markup
from editorapp.articles.incoming import MAX_VERSION, Incoming, Notice, WireStatus
from editorapp.articles.intake import Outcome
from editorapp.articles.models import MAX_BODY_LENGTH, MAX_TITLE_LENGTH, Status

ARTICLE_STATES = ["waiting", "pending", "published", "stale", "withdrawn"]
_WIRE_FIELDS = ("status", "embargo", "version", "issued_at")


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
