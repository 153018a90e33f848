"""What a draft must do. Nothing here imports torch."""

from dataclasses import dataclass, field
from functools import lru_cache

from summarizer.corpus import MAX_SUMMARY_LENGTH, Article
from summarizer.text.cleaning import MAX_CLEANED_CHARACTERS
from summarizer.text.counting import Rule, count
from summarizer.text.form import Form
from summarizer.text.house_style import HouseStyle
from summarizer.text.words import find

LIMIT_PROBLEM = (
    f"The limit must be a whole number from 1 to {MAX_SUMMARY_LENGTH}. "
    "With the rule width, it may also be a half, such as 13.5."
)


def is_limit(number: float, rule: str) -> bool:
    """Return whether the number can be a limit: a whole one, or under `width` also a half."""
    step = 0.5 if rule == Rule.WIDTH else 1
    return 1 <= number <= MAX_SUMMARY_LENGTH and number % step == 0


def without_point(length: float) -> float:
    """Return a whole length as an `int`, so that it is never written as 17.0."""
    return int(length) if length % 1 == 0 else length


@dataclass(frozen=True)
class DraftConstraints:
    limit: float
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
    style: HouseStyle = field(default_factory=HouseStyle)
    """A candidate is measured as it will be in this style, and put into it once it is chosen."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "keep", tuple(self.keep))  # Callers may give a list.

    @property
    def is_guided(self) -> bool:
        return bool(self.prefix or self.keep or self.shorten)

    @property
    def given(self) -> str:
        """Return the editor's own words, which count as true."""
        return "\n".join([self.prefix, *self.keep])

    def styled(self, text: str) -> str:
        """Return the text as the editor will get it."""
        return self.style.apply(text, self.prefix, self.keep)

    def styled_article(self, article: Article) -> Article:
        """Return the article in house style, so that what a model copies has its final length."""
        if not self.style:
            return article
        typed = (self.prefix[start:end] for start, end, _ in self.style.corrections(self.prefix))
        return _styled_article(article, self.style, (*self.keep, *typed))

    def length(self, text: str) -> float:
        return count(self.styled(text), self.rule)

    def fits(self, text: str) -> bool:
        return self.least <= self.length(text) <= self.limit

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


@lru_cache(maxsize=512)
def _styled_article(article: Article, style: HouseStyle, keep: tuple[str, ...]) -> Article:
    title, body = article
    opening, rest = body[:MAX_CLEANED_CHARACTERS], body[MAX_CLEANED_CHARACTERS:]
    return Article(style.apply(title, keep=keep), style.apply(opening, keep=keep) + rest)
