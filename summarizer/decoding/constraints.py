"""What a draft must do. Nothing here imports torch."""

from dataclasses import dataclass

from summarizer.text.counting import Rule, count
from summarizer.text.form import Form
from summarizer.text.words import find


@dataclass(frozen=True)
class DraftConstraints:
    limit: int
    form: Form
    rule: Rule = Rule.CHARACTERS
    prefix: str = ""
    """The draft starts with exactly this."""
    keep: tuple[str, ...] = ()
    """The draft has each of these, in either width or case."""
    least: float = 0
    """The draft is at least this long."""
    copy_target: float = 0
    """Weber et al.'s m*, the share of generation to aim for."""
    free: bool = False
    """The paper's decoding: the model is told exactly the limit, and nothing holds it there."""
    shorten: str = ""
    """The draft is this text, with some words left out."""
    exact_length: int | None = None
    """For training: the model is told this length, in its own unit, in place of the limit."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "keep", tuple(self.keep))  # Callers may give a list.

    @property
    def is_guided(self) -> bool:
        return bool(self.prefix or self.keep or self.shorten)

    @property
    def given(self) -> str:
        """Return the editor's own words, which count as true."""
        return "\n".join([self.prefix, *self.keep])

    def fits(self, text: str) -> bool:
        return self.least <= count(text, self.rule) <= self.limit

    def missing(self, text: str) -> list[str]:
        """Return the words to keep that `text` lacks, omitting any that is part of another."""
        found: list[str] = []
        for word in sorted(self.keep, key=len, reverse=True):
            if all(find(word.lower(), other.lower()) < 0 for other in (text, *found)):
                found.append(word)
        return found

    @property
    def shortest(self) -> float:
        """Return a lower bound on the length of any draft that meets the constraints."""
        parts = [self.prefix, *self.missing(self.prefix)]
        full_stop = self.form == Form.SENTENCES and not parts[-1].endswith(("。", "."))
        return sum(count(part, self.rule) for part in parts) + full_stop
