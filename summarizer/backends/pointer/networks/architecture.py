"""The kind of a network, and its sizes."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any


class Kind(StrEnum):
    TANZAKU = "pointer-generator-lenemb"
    """Tanzaku's own, made for a small corpus."""
    PG = "pg"
    PG_LENEMB = "pg-lenemb"
    LC = "lc"


_FORMAT_1_FIELDS = ("source_words", "embedding", "hidden", "longest", "dropout", "word_dropout")


@dataclass(frozen=True)
class Architecture:
    source_words: int = 150
    embedding: int = 128
    hidden: int = 256
    longest: int = 54
    """The longest training summary. LenEmb reads any greater remaining length as this one."""
    dropout: float = 0.3
    word_dropout: float = 0.2

    kind: str = Kind.TANZAKU
    knows_limits: bool = False
    """It can be told "at most n characters" as well as "exactly n"."""
    coverage: bool = False
    layers: int = 1
    """LC's number of convolutional layers."""
    word_length: float = 1
    """For LC, which counts words: their mean length in the training summaries."""
    only_form: str | None = None
    """For English, where a limit does not tell a headline from a sentence."""

    def __post_init__(self) -> None:
        for name in ("source_words", "embedding", "hidden", "longest", "layers"):
            size = getattr(self, name)
            if not isinstance(size, int) or size < 1:
                raise ValueError(f"{name} must be a positive whole number")
        if not self.word_length > 0:
            raise ValueError("word_length must be positive")
        if self.only_form not in (None, "headline", "sentences"):
            raise ValueError("only_form must be headline or sentences")

    @property
    def fits_format_1(self) -> bool:
        return tuple(self.recorded()) == _FORMAT_1_FIELDS

    def recorded(self) -> dict[str, Any]:
        """Return the fields to store, omitting defaults that format 1 does not know."""
        defaults = asdict(Architecture())
        return {k: v for k, v in asdict(self).items() if k in _FORMAT_1_FIELDS or v != defaults[k]}
