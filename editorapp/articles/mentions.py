"""Finding the sentences of a report that speak of certain articles."""

from collections.abc import Iterable, Sequence

from editorapp.articles.formats.words import quote
from editorapp.articles.incoming import Incoming, Item

ERASED = "[erased]"
"""What stands in place of a text that cannot simply be left out."""
_QUOTED_LENGTH = 20
"""Whatever quotes a headline or a body quotes at least this much of its start."""


class Mentions:
    """Matches a message, or any JSON, that has one of these ids or the start of a text."""

    def __init__(self, keys: Iterable[str], texts: Iterable[str]) -> None:
        starts = {text.strip()[:_QUOTED_LENGTH] for text in texts} - {""}
        self._needles = {*map(quote, keys), *starts, *(quote(start)[1:-1] for start in starts)}

    def are_in(self, value: object) -> bool:
        if isinstance(value, dict):
            return any(map(self.are_in, value.values()))
        if isinstance(value, list):
            return any(map(self.are_in, value))
        text = str(value)
        return any(needle in text for needle in self._needles)


def not_about(items: Sequence[Item], reasons: Iterable[object]) -> list[object]:
    """Return the reasons that mention none of the items."""
    if not items:
        return list(reasons)
    texts = [
        text for item in items if isinstance(item, Incoming) for text in (item.title, item.body)
    ]
    mentions = Mentions((item.key for item in items), texts)
    return [reason for reason in reasons if not mentions.are_in(reason)]
