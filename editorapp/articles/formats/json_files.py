"""JSON lines and JSON documents, which may hold rows, ninjs or a JSON Feed."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from editorapp.articles.formats import ninjs
from editorapp.articles.formats.columns import columns_of, field_of
from editorapp.articles.formats.reading import Reading
from editorapp.articles.formats.rows import Record, items_in
from editorapp.articles.formats.sendings import quoted
from editorapp.articles.formats.wire import collected
from summarizer.errors import InputError
from summarizer.jsonlines import parse, rows_on


def read_json(text: TextIO, name: str) -> Reading:
    path = Path(name)
    is_lines, is_one_line = _layout(text)
    if is_lines:
        rows = (Record(path, r.line, r.fields, f"line {r.line}") for r in rows_on(text, path))
        return _read(rows, name, "JSON lines")
    document, line = _document(text.read(), name)
    if isinstance(document, dict) and "jsonfeed.org" in str(document.get("version")):
        from editorapp.articles.formats.feeds import json_feed_items

        return collected("JSON Feed", json_feed_items(document), name, newest_first=True)
    listed = document if isinstance(document, list) else _wrapped_list(document, name)
    if listed is None:
        record = Record(path, line, document, f"line {line}")
        return _read([record], name, "JSON lines" if is_one_line else "JSON")
    return _read(_listed(listed, path), name, "JSON")


def _layout(text: TextIO) -> tuple[bool, bool]:
    """Whether it is several lines of JSON, sound or not, and whether it is one line."""
    lines = list(islice(filter(None, (line.lstrip("\ufeff").strip() for line in text)), 2))
    text.seek(0)
    if len(lines) < 2 or not lines[0].startswith("{"):
        return False, len(lines) < 2
    is_closed = lines[0].endswith("}") and not lines[1].startswith((",", "]", "}"))
    return is_closed or (lines[1].startswith("{") and not lines[0].endswith(("[", ",", ":"))), False


def _document(text: str, name: str) -> tuple[Any, int]:
    """With the line on which it starts."""
    start = next(re.finditer(r"[^\s\ufeff]", text)).start()
    above = text.count("\n", 0, start)
    try:
        return parse(text[start:].rstrip()), above + 1
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {above + error.lineno}: not valid JSON ({error.msg}: column "
            f"{error.colno}). Write one array of objects, or one object per line."
        ) from error
    except ValueError as error:
        raise InputError(f"{name}, line {above + 1}: {error}") from error


def _wrapped_list(document: dict[str, Any], name: str) -> list[Any] | None:
    """The articles in `{"data": {"items": [...]}}`, or `None` if the object is itself one."""
    if isinstance(document.get("body"), str) or ninjs.is_ninjs(document):
        return None
    lists, level = [], [document]
    for _ in range(3):
        parts = [pair for holder in level for pair in holder.items()]
        lists += [(k, v) for k, v in parts if isinstance(v, list) and any(map(_is_article, v))]
        level = [value for _, value in parts if isinstance(value, dict)]
    rivals = [key for key, _ in lists] + _text_keys(document)
    if lists and len(rivals) > 1:
        raise InputError(
            f"{name}: both {quoted(rivals[0])} and {quoted(rivals[1])} could hold the articles. "
            "Keep one."
        )
    return lists[0][1] if lists else None


def _is_article(value: object) -> bool:
    return isinstance(value, dict) and (bool(_text_keys(value)) or ninjs.is_ninjs(value))


def _text_keys(fields: dict[str, Any]) -> list[str]:
    return [k for k, value in fields.items() if isinstance(value, str) and field_of(k) == "body"]


def _listed(values: list[Any], path: Path) -> Iterator[Record]:
    for number, value in enumerate(values, 1):
        record = Record(path, 0, value, f"item {number}")
        if not isinstance(value, dict):
            raise record.error('expected a JSON object, such as {"title": "…", "body": "…"}.')
        yield record


def _read(records: Iterable[Record], name: str, format: str) -> Reading:
    rest = iter(records)
    first = list(islice(rest, 1))
    records = chain(first, rest)
    if first and ninjs.is_ninjs(first[0].fields):
        return collected("ninjs", chain.from_iterable(map(ninjs.items_in, records)), name)
    skipped: list[str] = []
    renamed = _renamed(records, skipped, is_lines=format == "JSON lines")
    return Reading(format, items_in(renamed, name, skipped), skipped)


def _renamed(records: Iterable[Record], skipped: list[str], *, is_lines: bool) -> Iterator[Record]:
    keys: list[str] = []
    names: dict[str, str] = {}
    passed_over: dict[str, str] = {}
    for record in records:
        if list(record.fields) != keys:
            keys = list(record.fields)
            is_exact = is_lines and "body" in record.fields
            names = _exact_names(record, passed_over) if is_exact else _any_names(record)
        # The other fields stay, for the message that lists them when the body is missing.
        record.fields.update({field: record.fields[key] for field, key in names.items()})
        yield record
    skipped += passed_over.values()


def _any_names(record: Record) -> dict[str, str]:
    keys = list(record.fields)
    try:
        return {field: keys[index] for field, index in columns_of(keys).items()}
    except ValueError as error:
        raise record.error(str(error)) from error


def _exact_names(record: Record, passed_over: dict[str, str]) -> dict[str, str]:
    """Such lines may be stored already, and must keep the key and the title that they got."""
    names = {f: key for key in record.fields if (f := field_of(key)) and f not in record.fields}
    for field in ("id", "title"):
        if (key := names.pop(field, None)) and field not in passed_over:
            passed_over[field] = (
                f"Skipped the field {quoted(key)}, first on {record.place}: "
                f'in JSON lines that have "body", call it "{field}".'
            )
    return names
