"""Characters that a sign cannot show."""

import unicodedata
from collections.abc import Iterator
from enum import StrEnum

from summarizer.checks.findings import Finding, Kind, Span
from summarizer.text.counting import graphemes

# Windows and the standard map these JIS characters to different code points.
_WINDOWS = str.maketrans("～∥－￠￡￢—￥￣＂＇", "〜‖−¢£¬―円‐”’")


class Charset(StrEnum):
    JIS_X_0208 = "jis-x-0208"


def unsupported_characters(text: str, charset: Charset) -> Iterator[Finding]:
    start = 0
    for cluster in graphemes(text):
        if not _CONTAINS[charset](cluster):
            yield Finding(Kind.CHARACTER, Span(start, start + len(cluster)))
        start += len(cluster)


def _in_jis_x_0208(cluster: str) -> bool:
    """Return whether JIS X 0208 has the character, or a full-width form of it."""
    if "\uff61" <= cluster[0] <= "\uff9f":
        return True
    # Only a cluster is composed: NFC would turn a lone 塚 (U+FA10) into another kanji.
    composed = unicodedata.normalize("NFC", cluster) if len(cluster) > 1 else cluster
    try:
        composed.translate(_WINDOWS).encode("shift_jis")  # Unlike CP932, it has no extensions.
    except UnicodeEncodeError:
        return False
    return True


_CONTAINS = {Charset.JIS_X_0208: _in_jis_x_0208}
