"""Edits as CSV. docs/timings.md describes each column."""

import csv
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Q
from django.utils import timezone
from rapidfuzz.distance import Levenshtein

from editorapp.desk.models import RATINGS, Edit
from editorapp.drafting.models import HelpRequest
from summarizer.text.counting import Rule, count, graphemes

_HELP = {f"help_{kind}": kind for kind in HelpRequest.Kind.values}
COLUMNS = (
    *("edit", "started_at", "submitted_at", "state", "purpose", "editor", "article", "revision"),
    *("slot", "limit", "slot_order", "model_version"),
    *("draft", "draft_length", "draft_over", "final", "final_length", "edit_distance"),
    *("edit_seconds", "first_key_seconds", "idle_seconds", "paused_seconds", "hidden_seconds"),
    *("waiting_seconds", "rating_seconds"),
    *("input_events", "characters_inserted", "characters_deleted"),
    *RATINGS,
    *("ratings_asked", "rule", "origin", "review", "skip_reason"),
    *(*_HELP, "help_taken", "help_undone"),
)
_RELATED = {
    "edit": "pk",
    "submitted_at": "claim__submitted_at",
    "editor": "claim__editor__username",
    "article": "claim__article__key",
    "revision": "claim__revision__number",
    "slot": "slot__name",
    "limit": "slot__limit",
    "rule": "slot__rule",
    "model_version": "draft__model_version__name",
    "draft": "draft__text",
    "final": "text",
    **{name: f"claim__{name}" for name in ("ratings_asked", "origin", "review", "skip_reason")},
}
_COMPUTED = ("draft_length", "draft_over", "final_length", "edit_distance")
_FIELDS = {name: name for name in COLUMNS if name not in _COMPUTED} | _RELATED
# A spreadsheet would run these as formulas. The apostrophe is among them so that reading back is
# always the same step: drop one leading apostrophe.
_GUARDED = ("=", "+", "-", "@", "＝", "＋", "－", "＠", "\t", "\r", "\n", "'")


def csv_lines(first: date | None, last: date | None, editor: User | None = None) -> Iterator[str]:
    """Edits started on these days of the desk's time zone, both ends included."""
    uses = {
        name: Count("help_uses", filter=Q(help_uses__request__kind=kind))
        for name, kind in _HELP.items()
    }
    edits = Edit.objects.annotate(**uses).order_by("pk")
    if editor:
        edits = edits.filter(claim__editor=editor)
    if first:
        edits = edits.filter(started_at__date__gte=first)
    if last:
        edits = edits.filter(started_at__date__lte=last)
    writer = csv.writer(_Echo())
    yield "\ufeff" + writer.writerow(COLUMNS)  # Without the mark, Japanese Excel assumes CP932.
    for values in edits.values_list(*_FIELDS.values()).iterator():
        row = dict(zip(_FIELDS, values, strict=True))
        row |= _lengths(row)
        yield writer.writerow([_cell(row.get(name)) for name in COLUMNS])


def _lengths(row: dict[str, Any]) -> dict[str, object]:
    rule, draft, final = Rule(row["rule"]), row["draft"], row["final"]
    lengths: dict[str, object] = {"final_length": count(final, rule)}
    if draft is not None:
        lengths["draft_length"] = length = count(draft, rule)
        lengths["draft_over"] = int(length > row["limit"])
        lengths["edit_distance"] = Levenshtein.distance(graphemes(draft), graphemes(final))
    return lengths


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return timezone.localtime(value).isoformat(timespec="seconds")
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, float):
        return round(value, 3)
    if isinstance(value, str) and value.lstrip(" \u3000").startswith(_GUARDED):
        return f"'{value}"
    return value


class _Echo:
    """Makes `writerow` return its line."""

    def write(self, line: str) -> str:
        return line
