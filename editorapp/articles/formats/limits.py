"""What a file may ask of time and memory. Each is well above real use."""

from summarizer.errors import InputError

LARGEST_FILE = 256 * 2**20
"""Also for a workbook once it is unzipped."""
LARGEST_XML = 64 * 2**20
MOST_ITEMS = 500_000
MOST_XML_NODES = 3_000_000
LONGEST_ROW = 4_000_000
"""In characters, for a row of CSV."""


def check_size(size: int, name: str, most: int = LARGEST_FILE, what: str = "the file") -> None:
    if size > most:
        raise InputError(f"{name}: {what} is over the limit of {most // 2**20} MB. Split it.")


def check_count(count: int, name: str, most: int = MOST_ITEMS, what: str = "items") -> None:
    if count > most:
        raise InputError(f"{name}: there are more {what} than the limit of {most:,}. Split it.")
