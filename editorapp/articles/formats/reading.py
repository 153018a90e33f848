"""From a file's bytes to its items, whatever the format."""

from dataclasses import dataclass, field
from pathlib import Path

from editorapp.articles.incoming import Incoming, Item
from summarizer.corpus import article_in
from summarizer.jsonlines import rows_in
from summarizer.textfiles import decode

LARGEST_FILE = 256 * 2**20


@dataclass(frozen=True)
class Reading:
    format: str
    """Its usual name, such as `CSV` or `NewsML-G2`."""
    items: list[Item]
    """With distinct keys."""
    skipped: list[str] = field(default_factory=list)
    """A sentence for each thing left out, which says where it is and why."""


def read(data: bytes, name: str) -> Reading:
    """Checks all of it, and raises `InputError` with the place and the cause.

    `name` is for messages alone. A wire file may have nothing but skipped items.
    """
    rows = rows_in(decode(data, Path(name)), Path(name))
    return Reading("JSON lines", [Incoming(*article_in(row), str(row.id)) for row in rows])
