"""From a file to its text: UTF-8, UTF-16 with a byte order mark, or CP932."""

import codecs
from pathlib import Path

from summarizer.errors import InputError


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error


def decode(data: bytes, path: Path) -> str:
    """`path` is for the error message."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_utf16 else "utf-8")
    except UnicodeDecodeError as error:
        # Damaged UTF-8 and EUC-JP can both pass for CP932, and would be misread in silence.
        if not is_utf16 and not _is_mostly_utf8(data) and _attempt(data, "euc_jp") is None:
            text = _attempt(data, "cp932")
            if text is not None:
                return text
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: the text is damaged or in an unknown encoding. Save it as UTF-8."
        ) from error


def _attempt(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _is_mostly_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", errors="replace")
    damaged = text.count("\ufffd")
    return sum(char > "\x7f" for char in text) - damaged > damaged
