"""Edits as plain rows, for reports and exports."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import Avg, Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from editorapp.core.batches import id_batches
from editorapp.desk.figures import TEXT_FIGURES, measure_texts
from editorapp.desk.models import RATINGS, Edit, HelpUse, Purpose
from editorapp.drafting.models import HelpRequest
from editorapp.studies.models import Study, counted_judgements
from summarizer.text.counting import Rule

Record = dict[str, Any]

_BATCH_SIZE = 500
HELP_COLUMNS = {f"help_{kind}": kind for kind in HelpRequest.Kind.values}
_EDIT_FIELDS = (
    "started_at", "state", "purpose", "slot_order", "edit_seconds", "first_key_seconds",
    "idle_seconds", "paused_seconds", "hidden_seconds", "waiting_seconds", "rating_seconds",
    "input_events", "characters_inserted", "characters_deleted", "help_taken", "help_undone",
    *RATINGS, *TEXT_FIGURES,
)  # fmt: skip
_FIELD_PATHS = {name: name for name in _EDIT_FIELDS} | {
    "edit": "pk",
    "submitted_at": "claim__submitted_at",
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


class Exclusion(models.TextChoices):
    """Why an item of a study is not analysed."""

    PRACTICE = "practice", _("Practice")
    WITHDREW = "withdrew", _("The editor withdrew")
    DECLINED = "declined", _("The editor declined")
    NOT_OPENED = "not-opened", _("Not opened")
    UNFINISHED = "unfinished", _("Opened, but not submitted")
    SKIPPED = "skipped", _("Skipped by the editor")
    EXPOSED = "exposed", _("The article reached the desk")
    INTERRUPTED = "interrupted", _("Too long a break")
    TOO_SHORT = "too-short", _("Too short a time")
    TOO_LONG = "too-long", _("Too long a time")


def edit_records(edits: QuerySet[Edit], extra: dict[str, Any]) -> Iterator[Record]:
    """Yield each edit's record, by id. `extra` has more columns, as field paths or expressions."""
    fields = _FIELD_PATHS | {name: _help_count(kind) for name, kind in HELP_COLUMNS.items()} | extra
    rows = Edit.objects.order_by("pk").values_list(*fields.values())
    for ids in id_batches(edits, _BATCH_SIZE):
        for values in rows.filter(pk__in=ids):
            record = dict(zip(fields, values, strict=True))
            yield record | _lengths(record)


def study_records(study: Study) -> Iterator[Record]:
    """Yield a record for each item that was opened, with the editor's pseudonym."""
    extra: dict[str, Any] = {
        "editor": "claim__trial__participant__pseudonym",
        "condition": "claim__trial__condition__name",
        "order": "claim__trial__position",
        "is_exposed": "claim__trial__is_exposed",
        "settings": "draft__settings",
    }
    for name in RATINGS:
        text, scale = name.split("_")
        judgements = counted_judgements(study).filter(
            revision=OuterRef("claim__revision"), text=OuterRef(_FIELD_PATHS[text])
        )
        mean = judgements.values("study").annotate(mean=Avg(scale)).values("mean")
        extra[f"blind_{name}"] = Subquery(mean)
    edits = Edit.objects.filter(claim__trial__participant__study=study)
    for record in edit_records(edits, extra):
        settings = record.pop("settings") or {}
        record |= {name: settings.get(name) for name in ("decoding", "budget")}
        record["break_seconds"] = _break_seconds(record)
        # Rounded first, so that the page and an export judge and analyse the very same figures.
        record |= {name: round(v, 3) for name, v in record.items() if isinstance(v, float)}
        yield record | {"excluded": _exclusion_reason(record, study)}


def pick_columns(record: Record, columns: Collection[str]) -> Record:
    """Return these columns of the record, as text, numbers and `None`."""
    return {name: _to_cell(record.get(name)) for name in columns}


def _help_count(kind: str) -> Coalesce:
    uses = HelpUse.objects.filter(edit=OuterRef("pk"), request__kind=kind)
    return Coalesce(Subquery(uses.values("edit").annotate(n=Count("pk")).values("n")), 0)


def _lengths(record: Record) -> Record:
    """Return the figures of the texts: those stored, or else measured now."""
    lengths = {name: record[name] for name in TEXT_FIGURES}
    if record["final_length"] is None:
        lengths = measure_texts(record["draft"], record["final"], Rule(record["rule"]))
    if (length := lengths["draft_length"]) is not None:
        lengths["draft_over"] = int(length > record["limit"])
        lengths["draft_excess"] = max(0, length - record["limit"])
    # Stored as floats, but a whole length is written without a point.
    return {name: int(n) if n is not None and n == int(n) else n for name, n in lengths.items()}


def _break_seconds(record: Record) -> float | None:
    """Return the time between opening and submitting in which the clock was stopped."""
    if record["submitted_at"] is None:
        return None
    elapsed: float = (record["submitted_at"] - record["started_at"]).total_seconds()
    return max(0.0, elapsed - float(record["edit_seconds"] + record["waiting_seconds"]))


def _exclusion_reason(record: Record, study: Study) -> str | None:
    seconds = record["edit_seconds"]
    applies = {
        Exclusion.PRACTICE: record["purpose"] == Purpose.PRACTICE,
        Exclusion.SKIPPED: record["state"] == Edit.State.SKIPPED,
        Exclusion.UNFINISHED: record["state"] != Edit.State.SUBMITTED,
        Exclusion.EXPOSED: record["is_exposed"],
        Exclusion.INTERRUPTED: (record["break_seconds"] or 0) > study.most_break_seconds,
        Exclusion.TOO_SHORT: seconds <= 0 or seconds < study.least_seconds,
        Exclusion.TOO_LONG: seconds > study.most_seconds,
    }
    return next((reason.value for reason, is_met in applies.items() if is_met), None)


def _to_cell(value: object) -> object:
    if isinstance(value, datetime):
        return timezone.localtime(value).isoformat(timespec="seconds")
    if isinstance(value, bool):
        return int(value)
    return round(value, 3) if isinstance(value, float) else value
