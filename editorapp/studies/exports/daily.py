"""Daily edits as CSV. docs/timings.md describes each column."""

from collections.abc import Iterator
from datetime import date

from django.contrib.auth.models import User

from editorapp.desk.models import RATINGS
from editorapp.studies.exports import spreadsheets
from editorapp.studies.records import HELP_COLUMNS, edit_records
from editorapp.studies.results.daily import daily_edits

COLUMNS = (
    "edit", "started_at", "submitted_at", "state", "purpose", "editor", "article", "revision",
    "slot", "limit", "slot_order", "model_version",
    "draft", "draft_length", "draft_over", "final", "final_length", "edit_distance",
    "edit_seconds", "first_key_seconds", "idle_seconds", "paused_seconds", "hidden_seconds",
    "waiting_seconds", "rating_seconds",
    "input_events", "characters_inserted", "characters_deleted",
    *RATINGS, "ratings_asked", "rule", "origin", "review", "skip_reason",
    *HELP_COLUMNS, "help_taken", "help_undone",
)  # fmt: skip


def csv_lines(first: date | None, last: date | None, editor: User | None = None) -> Iterator[str]:
    edits = daily_edits(first, last).order_by("pk")
    if editor:
        edits = edits.filter(claim__editor=editor)
    records = edit_records(edits, {"editor": "claim__editor__username"})
    return spreadsheets.csv_lines(COLUMNS, records)
