"""From the rows of a table or of JSON to articles. Their text is kept as it is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from editorapp.articles.formats.columns import field_of
from editorapp.articles.formats.faults import Faults, fault_at
from editorapp.articles.formats.limits import MAX_FILE_BYTES, check_count
from editorapp.articles.formats.row_placements import take_link, take_section
from editorapp.articles.formats.row_statuses import as_text, is_yes, read_status
from editorapp.articles.formats.statuses import describe_doubt, merge_items
from editorapp.articles.formats.words import printable, quote_some
from editorapp.articles.incoming import (
    FieldError,
    Incoming,
    Item,
    Notice,
    ParseResult,
    StrOrPromise,
)
from editorapp.articles.models import Status
from summarizer.errors import InputError
from summarizer.jsonlines import Row

_LINE, _CHARACTERS = _("line {line}"), _("characters")


@dataclass(frozen=True)
class Record(Row):
    """A row whose fields go by their usual names."""

    place: StrOrPromise
    names: Mapping[str, str] | None = None
    """What the file calls each field. If not given, `fields` has the file's own names as well."""
    others: Mapping[str, Any] | None = None
    """The columns that are none of the fields."""
    problem: StrOrPromise | None = None
    """Why the row is bad, if its reader can already tell."""
    unsaved_cell: str = ""
    """The address of a formula with no saved value, where a status or a time belongs."""

    @classmethod
    def from_row(cls, row: Row) -> "Record":
        return cls(row.path, row.line, row.fields, format_lazy(_LINE, line=row.line))

    def error(self, problem: object) -> InputError:
        return fault_at(self.path, self.place, problem)


def parse_records(format: str, records: Iterable[Record], name: str) -> ParseResult:
    """Return one item for each key. Bad rows raise one `InputError` that names them."""
    table, faults = _Table(name), Faults(name)
    try:
        for record in map(_with_names, records):
            try:
                table.add(record)
            except FieldError as error:
                column = (record.names or {}).get(error.name, error.name)
                faults.add(record.error(error.message_for(column)))
            except ValueError as error:
                faults.add(record.error(error))
    except InputError as error:  # The rest of the file cannot be read.
        faults.add(error)
    faults.raise_if_any()
    if not table.items:
        raise InputError(format_lazy(_("{name}: the file has no articles."), name=name))
    if table.scheduled:
        report = _("These articles are embargoed until their date of publication: {articles}.")
        table.skipped.append(format_lazy(report, articles=quote_some(table.scheduled)))
    if table.unread:
        report = _("These columns are not imported: {columns}.")
        table.skipped.append(format_lazy(report, columns=quote_some(list(table.unread))))
    return ParseResult(format, list(table.items.values()), table.skipped)


class _Table:
    """The items of a file's rows so far, and what there is to report."""

    def __init__(self, name: str) -> None:
        self.items: dict[str, Item] = {}
        self.skipped: list[StrOrPromise] = []
        self.unread: dict[str, None] = {}
        self.scheduled: list[str] = []
        """The articles whose embargo comes from a column such as 公開日時."""
        self._places: dict[str, StrOrPromise] = {}
        self._name, self._rows, self._characters = name, 0, 0

    def add(self, record: Record) -> None:
        """Take a row, or raise `ValueError` if it is bad."""
        self._rows += 1
        check_count(self._rows, self._name)
        item, unread = _item(record), dict(record.others or {})
        url, section = take_link(unread), take_section(unread)
        if isinstance(item, Incoming):
            item = replace(item, url=url, section=section) if url or section else item
            self._characters += len(item.body)  # Every cell of a workbook may share one long text.
            check_count(self._characters, self._name, MAX_FILE_BYTES, _CHARACTERS)
        self.unread |= dict.fromkeys(unread)
        if doubt := describe_doubt(item.wire_status):
            report = _("The article on {place} is withheld: {doubt}.")
            self.skipped.append(format_lazy(report, place=record.place, doubt=doubt))
        if item.wire_status and item.wire_status.embargo and not record.fields.get("embargo"):
            self.scheduled.append(item.name)
        first = self.items.setdefault(item.key, item)
        place = self._places.setdefault(item.key, record.place)
        if first is item:
            return
        if len({(one.title, one.body) for one in (first, item) if isinstance(one, Incoming)}) > 1:
            problem = _(
                'the {name} "{key}" is on {place} with another text. '
                "Keep one, or import the newer text from a second file."
            )
            raise FieldError(problem, "id", key=item.key, place=place)
        if item.wire_status:
            self.items[item.key] = merge_items(first, item)


def _with_names(record: Record) -> Record:
    """Sort a JSON row's names into those that were taken for a field, and the others."""
    if record.names is not None:
        return record
    names, others, fields = {}, {}, record.fields
    for key, value in fields.items():
        if (field := field_of(key)) == key:
            continue
        if field in fields and fields[field] is value:
            names[field] = key
        elif field is None or field in fields:  # Any other, the JSON reader has reported.
            others[key] = value
    return replace(record, names=names, others=others) if names or others else record


def _item(record: Record) -> Item:
    if record.problem is not None:
        raise ValueError(record.problem)
    key = _key(record)
    others = dict(record.others or {})
    if column := (record.names or {}).get("issued_at"):  # A 配信日時 may be one that is planned.
        others[column] = record.fields["issued_at"]
    wire_status = read_status(record.fields, others, record.unsaved_cell)
    body = _text(record, "body")
    if key and wire_status and wire_status.status != Status.USABLE and not body.strip():
        return Notice(key, wire_status)
    if record.fields.get("body") is None:
        found = printable(", ".join(record.fields)[:300]) or _("no fields")
        raise FieldError(_('"{name}" is missing (the row has {found}).'), "body", found=found)
    is_urgent = is_yes(record.fields.get("urgent", ""))
    return Incoming(_text(record, "title"), body, key, is_urgent, wire_status)


def _key(record: Record) -> str:
    key = record.fields.get("id")
    if isinstance(key, float) and key.is_integer() and abs(key) < 1e15:
        return str(int(key))  # pandas writes 12.0 in a column that has a gap.
    if isinstance(key, int) and not isinstance(key, bool):
        return str(key)
    if key is not None and not _text(record, "id").strip():
        raise FieldError(_('"{name}" is empty.'), "id")
    return _text(record, "id")


def _text(record: Record, field: str) -> str:
    value = record.fields.get(field)
    if value is not None and not isinstance(value, str):
        problem = _('"{name}" must be a string, not {value}.')
        raise FieldError(problem, field, value=printable(as_text(value)[:40]))
    return value or ""
