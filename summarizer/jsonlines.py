"""Reading JSON lines, with errors that name the file, the line and the cause."""

import codecs
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from summarizer.errors import InputError


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    fields: dict[str, Any]

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {problem}")

    def text(self, name: str, *, required: bool = True) -> str:
        value = self.fields.get(name)
        if value is None:
            if required:
                found = ", ".join(self.fields) or "no fields"
                raise self.error(f'"{name}" is missing (the row has {found}).')
            return ""
        return self.checked_text(name, value)

    def checked_text(self, name: str, value: object) -> str:
        if not isinstance(value, str):
            raise self.error(f'"{name}" must be a string, not {json.dumps(value)[:40]}.')
        try:
            value.encode()
        except UnicodeEncodeError as error:
            raise self.error(f'"{name}" has half of a surrogate pair (\\ud800–\\udfff).') from error
        return value

    @property
    def id(self) -> str | int:
        value = self.fields.get("id")
        if isinstance(value, int) and not isinstance(value, bool):
            return value
        if not self.text("id").strip():
            raise self.error('"id" is empty.')
        return self.text("id")


def read_rows(path: Path) -> Iterator[Row]:
    """Each non-blank line as an object. UTF-8, UTF-16 with a byte order mark, or CP932."""
    # Not splitlines(): JSON strings may hold U+2028 and the like unescaped.
    lines = _read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, 1):
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        row = Row(path, number, {})
        try:
            fields = json.loads(line)
        except json.JSONDecodeError as error:
            raise row.error(
                f"not valid JSON ({error.msg}: column {error.colno}). Write one object per line."
            ) from error
        except (RecursionError, ValueError) as error:
            raise row.error("the JSON is nested too deeply or holds a huge number.") from error
        if not isinstance(fields, dict):
            raise row.error("expected a JSON object. Write one {...} per line, with no array.")
        yield Row(path, number, fields)


def by_id(rows: Iterable[Row]) -> dict[str, Row]:
    found: dict[str, Row] = {}
    for row in rows:
        first = found.setdefault(str(row.id), row)
        if first is not row:
            raise row.error(f'the id "{row.id}" is already on line {first.line}.')
    return found


def _read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_utf16 else "utf-8")
    except UnicodeDecodeError as error:
        # Damaged UTF-8 and EUC-JP can both pass for CP932, and would be misread in silence.
        if not is_utf16 and not _is_mostly_utf8(data) and _decode(data, "euc_jp") is None:
            text = _decode(data, "cp932")
            if text is not None:
                return text
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: the text is damaged or in an unknown encoding. Save it as UTF-8."
        ) from error


def _decode(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _is_mostly_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", errors="replace")
    damaged = text.count("\ufffd")
    return sum(char > "\x7f" for char in text) - damaged > damaged
