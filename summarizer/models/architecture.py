"""The sizes of a network."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    source_words: int = 150
    embedding: int = 128
    hidden: int = 256
    longest: int = 54
    """The longest training summary. LenEmb reads any greater remaining length as this one."""
    dropout: float = 0.3
    word_dropout: float = 0.2

    def __post_init__(self) -> None:
        for name in ("source_words", "embedding", "hidden", "longest"):
            size = getattr(self, name)
            if not isinstance(size, int) or size < 1:
                raise ValueError(f"{name} must be a positive whole number")
