"""What a file may ask of time and memory. Each is well above real use."""

from summarizer.errors import InputError

MAX_FILE_BYTES = 256 * 2**20
"""Also for a workbook once it is unzipped."""
MAX_XML_BYTES = 64 * 2**20
MAX_ITEMS = 500_000
MAX_XML_NODES = 3_000_000
MAX_ROW_LENGTH = 4_000_000
"""In characters, for a row of CSV."""


def check_size(size: int, name: str, limit: int = MAX_FILE_BYTES, what: str = "the file") -> None:
    if size > limit:
        raise InputError(f"{name}: {what} is over the limit of {limit // 2**20} MB. Split it.")


def check_count(count: int, name: str, limit: int = MAX_ITEMS, what: str = "items") -> None:
    if count > limit:
        raise InputError(f"{name}: there are more {what} than the limit of {limit:,}. Split it.")
