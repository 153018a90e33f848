"""A study's one download, streamed as a ZIP file."""

import io
import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.db.models import F, QuerySet
from django.utils import timezone

from editorapp.articles.models import Revision
from editorapp.core.batches import id_batches
from editorapp.desk.models import Event, Page
from editorapp.studies.exports import columns
from editorapp.studies.exports.plan import plan_to_json
from editorapp.studies.exports.ratios import ratios_to_json
from editorapp.studies.exports.spreadsheets import csv_lines, write_xlsx
from editorapp.studies.models import Study, counted_judgements, revisions_used
from editorapp.studies.records import Record, pick_columns, study_records

_CHUNK_BYTES = 64 * 1024
_BATCH_SIZE = 50
"""How many articles, or pages with all their events, are read at a time."""
_README = """\
A timing study, exported from Tanzaku.

edits.csv       One row for each item that an editor opened. Rows with an empty "excluded" count.
edits.xlsx      The same, for a spreadsheet.
edits.jsonl     The same, as one JSON object a line.
assignment.csv  Every item of the plan, opened or not.
events.csv      What the pages reported. All times are derived from these.
ratings.csv     The scores of the independent raters who were not excluded.
articles.jsonl  The articles, unless they were left out.
plan.json       The frozen plan, with its seed and the number of this format.
results.json    The time ratios, condition / baseline, with 95% intervals.
columns.csv     What each column means.
recompute.py    Recomputes the ratios from edits.csv. Needs Python and NumPy.

CSV files are UTF-8 with a byte order mark. A text that a spreadsheet would take for a formula, or
that starts with an apostrophe, has an apostrophe in front: drop one to read the original.

Editors saw a length counter, so they could tell the conditions apart, and they rated their own
work. Only the blind_ columns come from people who were told neither condition nor author.

For the intervals on ratings and edit distance: tanzaku analyze_timings edits.csv --baseline NAME
"""


def archive(study: Study, *, with_articles: bool, with_summaries: bool) -> Iterator[bytes]:
    buffer = _StreamBuffer()
    with TemporaryDirectory(prefix="tanzaku-") as folder, ZipFile(buffer, "w") as zipped:
        for name, parts in _files(study, Path(folder), with_articles, with_summaries):
            info = ZipInfo(name, timezone.localtime().timetuple()[:6])
            info.compress_type = ZIP_DEFLATED
            info.external_attr = 0o644 << 16  # Unix permissions.
            with zipped.open(info, "w") as file:
                for part in parts:
                    file.write(part.encode() if isinstance(part, str) else part)
                    if len(buffer.pending) >= _CHUNK_BYTES:
                        yield buffer.drain()
            yield buffer.drain()
    yield buffer.drain()


def article_lines(revisions: QuerySet[Revision]) -> Iterator[str]:
    rows = Revision.objects.order_by("pk").values_list("article__key", "title", "body")
    for ids in id_batches(revisions.filter(article__erased_at=None), _BATCH_SIZE):
        for key, title, body in rows.filter(pk__in=ids):
            yield _json({"id": key, "title": title, "body": body})


def _files(
    study: Study, folder: Path, with_articles: bool, with_summaries: bool
) -> Iterator[tuple[str, Iterable[str | bytes]]]:
    def included(names: Iterable[str]) -> list[str]:
        return [name for name in names if with_summaries or name not in columns.QUOTING_COLUMNS]

    def read_back() -> Iterator[Record]:
        with jsonl.open(encoding="utf-8", newline="\n") as file:
            yield from map(json.loads, file)

    yield "README.txt", [_README]
    yield "plan.json", [_json(plan_to_json(study), indent=2)]
    # The database is read once, so that all the files agree even while editors work.
    jsonl, xlsx = folder / "edits.jsonl", folder / "edits.xlsx"
    names = included(columns.EDITS)
    with jsonl.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(_json(pick_columns(record, names)) for record in study_records(study))
    yield "edits.csv", csv_lines(names, read_back())
    yield "edits.jsonl", _chunks(jsonl)
    write_xlsx(xlsx, names, read_back())
    yield "edits.xlsx", _chunks(xlsx)
    yield "results.json", [_json(ratios_to_json(study, read_back()), indent=2)]
    yield "assignment.csv", csv_lines(included(columns.ASSIGNMENT), _assignment(study))
    yield "events.csv", csv_lines(columns.EVENTS, _events(study))
    yield "ratings.csv", csv_lines(included(columns.RATINGS), _ratings(study))
    if with_articles:
        yield "articles.jsonl", article_lines(revisions_used(study))
    described = (
        {"file": file, "column": name, "meaning": table[name]}
        for file, table in columns.TABLES.items()
        for name in included(table)
    )
    yield "columns.csv", csv_lines(("file", "column", "meaning"), described)
    yield "recompute.py", _chunks(Path(__file__).with_name("recompute.py"))


def _assignment(study: Study) -> Iterator[Record]:
    fields = {
        "editor": "participant__pseudonym",
        "order": "position",
        "is_practice": "is_practice",
        "article": "revision__article__key",
        "slot": "slot__name",
        "condition": "condition__name",
        "edit": "claim__edits",
        "withdrew": "participant__withdrawn_at",
        "draft": "draft__text",
        "declined": "participant__has_declined",
    }
    for participant in study.participants.order_by("pk"):
        for values in participant.trials.order_by("position").values_list(*fields.values()):
            record = dict(zip(fields, values, strict=True))
            purpose = "practice" if record["is_practice"] else "study"
            withdrew = bool(record["withdrew"]) and not record["declined"]
            yield record | {"purpose": purpose, "withdrew": withdrew}


def _events(study: Study) -> Iterator[Record]:
    pages = Page.objects.filter(claim__trial__participant__study=study)
    own = [name for name in columns.EVENTS if name != "page_opened_at"]
    rows = Event.objects.order_by("page", "sequence").values(*own, opened_at=F("page__opened_at"))
    for ids in id_batches(pages, _BATCH_SIZE):
        for row in rows.filter(page__in=ids):
            opened_at = timezone.localtime(row["opened_at"]).isoformat(timespec="milliseconds")
            yield {**row, "page_opened_at": opened_at}


def _ratings(study: Study) -> Iterator[Record]:
    raters: dict[int, str] = {}
    in_order = counted_judgements(study).order_by("revision", "text", "pk")
    judgements = in_order.values(
        "rater", "text", "readability", "informativeness", article=F("revision__article__key")
    )
    batches = id_batches(revisions_used(study), _BATCH_SIZE)
    scores = (row for ids in batches for row in judgements.filter(revision__in=ids))
    texts = groupby(scores, key=lambda row: (row["article"], row["text"]))
    for number, (_, rows) in enumerate(texts, 1):
        for row in rows:
            rater = raters.setdefault(row["rater"], f"R{len(raters) + 1}")
            yield {**row, "rater": rater, "text_id": number}


def _json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent) + "\n"


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, _CHUNK_BYTES), b"")


class _StreamBuffer(io.RawIOBase):
    """Holds what the ZIP file has written, until it is sent."""

    def __init__(self) -> None:
        self.pending = bytearray()

    def write(self, data: Any) -> int:
        self.pending += data
        return len(data)

    def drain(self) -> bytes:
        data = bytes(self.pending)
        self.pending.clear()
        return data
