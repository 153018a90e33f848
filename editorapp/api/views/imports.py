"""Sending articles, as JSON or in a file."""

from collections import Counter
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from editorapp.api import limits
from editorapp.api.endpoint import Call, Endpoint, require
from editorapp.api.errors import ApiError, invalid
from editorapp.api.shapes import ArticleId, Input, Moment, Output, Text
from editorapp.api.storing import Sent, store
from editorapp.articles.formats.reading import read
from editorapp.articles.incoming import MAX_VERSION, Incoming, Notice, WireStatus
from editorapp.articles.intake import Outcome, receive
from editorapp.articles.models import MAX_BODY_LENGTH, MAX_TITLE_LENGTH, Article, Status
from editorapp.core.roles import Ability
from summarizer.errors import InputError

_SENDING = ("status", "embargo", "version", "issued_at")


class SentArticle(Input):
    id = ArticleId("Yours. Without one, an id is made from the text.", required=False)
    title = Text(required=False, allow_blank=True, max_length=MAX_TITLE_LENGTH)
    body = Text(
        required=False,
        max_length=MAX_BODY_LENGTH,
        help_text="Plain text. Leave it and `title` out to change only the fields below.",
    )
    urgent = serializers.BooleanField(required=False, help_text="Left out, it stays as it is.")
    status = serializers.ChoiceField(
        Status.values, required=False, help_text="Only a `usable` article's summaries go out."
    )
    embargo = Moment(required=False, allow_null=True, help_text="None goes out before this time.")
    version = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=0,
        max_value=MAX_VERSION,
        help_text="A lower one than is stored is skipped.",
    )
    issued_at = Moment(
        required=False, allow_null=True, help_text="Gives the order where `version` does not."
    )

    def validate(self, attrs: dict[str, Any]) -> Sent:
        said = {name: attrs[name] for name in _SENDING if name in attrs}
        key, urgent = attrs.get("id", ""), attrs.get("urgent")
        if "body" not in attrs and ("title" in attrs or not key or not (said or "urgent" in attrs)):
            raise serializers.ValidationError({"body": "This field is required."})
        if key and not key.strip():
            raise serializers.ValidationError({"id": "This field may not be blank."})
        try:
            status = Status(said.get("status", Status.USABLE))
            wire_status = WireStatus(**said | {"status": status}) if said else None
            if "body" not in attrs:
                return Sent(key, Notice(key, wire_status) if wire_status else None, urgent)
            text = Incoming(attrs.get("title", ""), attrs["body"], key, bool(urgent), wire_status)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None
        return Sent(text.key, text, urgent)


class Receipt(Output):
    id = ArticleId()
    outcome = serializers.ChoiceField(
        [outcome.value for outcome in Outcome],
        help_text="`updated`: a new revision. `earlier`: skipped, since a later one is stored. "
        "`restated`: the text stands, and something else has changed.",
    )


class Receipts(Output):
    results = Receipt(many=True, help_text="In the order sent.")


class Import(Receipts):
    format = serializers.CharField(help_text="What the file was taken for, for people to read.")
    skipped = serializers.ListField(
        child=serializers.CharField(), help_text="A sentence for each thing left out."
    )


class Send(Endpoint):
    @Call("send_articles", Receipts, Ability.EDIT, body=SentArticle, most=limits.MAX_ARTICLES)
    def post(self, request: Request, body: Sent | list[Sent]) -> dict[str, Any]:
        """Create or update one article, or a list of them.

        A new text under a known id becomes a revision, and sending the same again changes
        nothing. If one of a list is refused, none is stored.

        `status`, `embargo`, `version` and `issued_at` need a chief or an admin, and go together:
        sending any of them clears those left out, and sending none leaves all four as they are.
        """
        sent = body if isinstance(body, list) else [body]
        if any(one.item and one.item.wire_status for one in sent):
            require(request, Ability.REVIEW, "Sending a status, embargo, version or time of issue")
        _refuse_unclear(sent, is_list=isinstance(body, list))
        return _receipts(store(sent))


class Imports(Endpoint):
    @Call("import_file", Import, Ability.REVIEW, body=bytes, errors=("busy",))
    def post(self, request: Request, body: bytes) -> dict[str, Any]:
        """Import a file, in any format that the import page takes.

        The body is the file itself, and its format and encoding are told from its content. All of
        it is checked before any is stored. Importing it again makes no duplicates.
        """
        with limits.IMPORTING.take():
            try:
                reading = read(body, "The file")
            except InputError as error:
                raise ApiError("malformed", str(error)) from None
            receipts = _receipts(receive(reading.items))
        return receipts | {"format": reading.format, "skipped": reading.skipped}


def _refuse_unclear(sent: list[Sent], *, is_list: bool) -> None:
    times = Counter(one.key for one in sent)
    bare = [one.key for one in sent if one.item is None]
    known = set(Article.objects.filter(key__in=bare).values_list("key", flat=True))
    problems = {}
    for number, one in enumerate(sent):
        field = f"{number}.id" if is_list else "id"
        if times[one.key] > 1:
            problems[field] = "The list has this article more than once."
        elif one.item is None and one.key not in known:
            problems[field] = "No article has this id. Send its `body` too."
    if problems:
        raise invalid(problems)


def _receipts(outcomes: dict[str, Outcome]) -> dict[str, Any]:
    return {"results": [{"id": key, "outcome": one.value} for key, one in outcomes.items()]}
