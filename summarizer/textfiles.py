"""From a file to its text: UTF-8, UTF-16, CP932 or EUC-JP."""

import codecs
import io
import re
from pathlib import Path
from typing import TextIO

from summarizer.errors import InputError

_SAMPLE, _CHUNK = 2**15, 2**20
_KANA = re.compile("[ぁ-んァ-ヶ]")
_ASCII_OR_KANA = re.compile("[\t\n\r -~\u3000-\u30ff]")
_TWO_WIDE, _WIDE_IN_A_WORD = (
    re.compile("[^\0-\x7f]{2}"),
    re.compile("[^\0-\x7f][a-z]|[a-z][^\0-\x7f]"),
)


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error


def decode(data: bytes, path: Path) -> str:
    """`path` is for the error message."""
    return open_text(data, path, newline="").read()


def open_text(data: bytes, path: Path, *, declared: str = "", newline: str | None = None) -> TextIO:
    """For reading line by line, with no second copy in memory. All of it is known to decode.

    A `declared` encoding is often wrong, so it counts only where the bytes leave a doubt.
    """
    encoding = _utf16(data) or "utf-8"
    damage = _first_damage(data, encoding)
    if damage is not None and encoding == "utf-8" and not _is_damaged_utf8(data, damage):
        encoding = _legacy(data, path, declared) or encoding
        damage = _first_damage(data, encoding)
    elif declared.startswith("iso2022") and b"\x1b$" in data:
        encoding, damage = declared, _first_damage(data, declared)
    if damage is not None:
        line = data[:damage].decode(encoding, "replace").count("\n") + 1
        raise InputError(
            f"{path}, line {line}: the text is damaged or in an unknown encoding. Save it as UTF-8."
        )
    return io.TextIOWrapper(io.BytesIO(data), encoding, _errors(encoding), newline)


def _utf16(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    sample = data[:_SAMPLE]
    if not re.search(b"[\0-\2]", sample):  # A half of any ASCII character, of 、 and of 。
        return None
    texts = {name: sample.decode(name, "replace") for name in ("utf-16-le", "utf-16-be")}
    # ASCII and kana count twice, since the wrong order of bytes also makes some kanji.
    score, encoding = max(
        (len(_ASCII_OR_KANA.findall(text)) + len(text.encode("cp932", "ignore").decode("cp932")), n)
        for n, text in texts.items()
    )
    return encoding if score > 0.9 * len(texts[encoding]) else None


def _is_damaged_utf8(data: bytes, damage: int) -> bool:
    """It can pass for CP932, and would be misread in silence."""
    before = data[max(0, damage - _SAMPLE) : damage]
    text = (before + data[damage : damage + _SAMPLE]).decode(errors="replace")
    damaged = text.count("\ufffd")
    is_mostly_sound = sum(char > "\x7f" for char in text) - damaged > damaged
    if is_mostly_sound and _first_damage(data, "euc_jp") is None:
        return False  # A few words of EUC-JP can be mostly sound by chance.
    return is_mostly_sound or bool(_KANA.search(before.decode(errors="replace")))


def _legacy(data: bytes, path: Path, declared: str) -> str | None:
    """Each can pass for the other, but only the right one makes kana of the bytes."""
    start = next(re.finditer(b"[\x80-\xff]", data)).start()
    sample = data[start : start + _SAMPLE]
    texts = {encoding: sample.decode(encoding, "replace") for encoding in ("cp932", "euc_jp")}
    kana, likelier = max((len(_KANA.findall(text)), name) for name, text in texts.items())
    wide = len(re.findall(b"[\x80-\xff]", sample)) // 2
    is_japanese = kana > wide / 5
    if declared not in ("", *texts):
        return likelier if is_japanese and _first_damage(data, likelier) is None else declared
    if is_japanese or (kana and likelier == "cp932"):
        return likelier
    if not _TWO_WIDE.search(texts["cp932"]) and _WIDE_IN_A_WORD.search(texts["cp932"]):
        return None  # Western text, in which é or ’ and the next letter make a kanji.
    possible = [encoding for encoding in texts if _first_damage(data, encoding) is None]
    if declared in possible:
        return declared
    if "euc_jp" in possible and kana > wide / 20:
        return "euc_jp"
    if "euc_jp" in possible and wide > 50:
        return None  # Chinese and Korean pass for EUC-JP without kana.
    if len(possible) > 1:
        raise InputError(
            f"{path}: with so few kana, the text could be CP932 or EUC-JP. Save it as UTF-8."
        )
    return possible[0] if possible else None


def _first_damage(data: bytes, encoding: str) -> int | None:
    decoder = codecs.getincrementaldecoder(encoding)(_errors(encoding))
    for start in range(0, len(data), _CHUNK):
        end = min(start + _CHUNK, len(data))
        try:
            decoder.decode(data[start:end], final=end == len(data))
        except UnicodeDecodeError as error:
            return max(0, end - len(error.object) + error.start)
    return None


def _errors(encoding: str) -> str:
    return "cp51932" if encoding == "euc_jp" else "strict"


def _windows_extension(error: UnicodeError) -> tuple[str, int]:
    """Windows puts ① and 髙 in the same rows of EUC-JP as of CP932. Python's codec lacks them."""
    assert isinstance(error, UnicodeDecodeError)
    pair = error.object[error.start : error.start + 2]
    if len(pair) < 2 or pair[0] - 0xA0 not in (13, 89, 90, 91, 92) or not 0xA0 < pair[1] < 0xFF:
        raise error
    lead, trail = divmod((pair[0] - 0xA1) * 94 + pair[1] - 0xA1, 188)
    shifted = [lead + (0x81 if lead < 31 else 0xC1), trail + (0x40 if trail < 63 else 0x41)]
    try:
        return bytes(shifted).decode("cp932"), error.start + 2
    except UnicodeDecodeError:
        raise error from None


codecs.register_error("cp51932", _windows_extension)
