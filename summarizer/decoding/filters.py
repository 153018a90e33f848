"""Which texts are fit to show at all."""

from functools import cached_property

from summarizer.backends.base import Candidate
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.cleaning import clean_article
from summarizer.text.facts import amounts, loanwords
from summarizer.text.form import fault
from summarizer.text.house_style import HouseStyle, replaced
from summarizer.text.language import Language
from summarizer.text.names import cuts_a_name, names_in
from summarizer.text.politeness import to_plain_style
from summarizer.text.traits import is_function_word
from summarizer.text.words import Word

_MAX_COMPARED_CHARACTERS = 5000
"""Characters of the article that words are looked for in."""
_OPENING_CHARACTERS = 400
"""Characters that names and qualifiers are looked for in: about what a draft comes from."""
_STEM_CHARACTERS = 4


class Evidence:
    """What a draft may rest on: its article, and whatever the editor asked for."""

    def __init__(
        self, article: Article, language: Language, given: str = "", style: HouseStyle | None = None
    ) -> None:
        self.language, self._given, self._style = language, given, style
        self.article = clean_article(article, language)
        title, body = (part[:_MAX_COMPARED_CHARACTERS] for part in self.article)
        opening = f"{title}\n{body}"[:_OPENING_CHARACTERS]
        self.opening = f"{to_plain_style(opening)}\n{given}"
        self.text = f"{title}\n{body}\n{self.opening}"
        if style and style.width:
            self.text += f"\n{style.in_width(self.text)}"

    def with_ordinary_text(self, candidate: Candidate) -> Candidate:
        """Return the candidate, knowing how the article spells any house spelling in it."""
        text = candidate.ordinary_text
        if self._style and (reversions := self._style.reversions(text, self.article.text)):
            return candidate._replace(without_house_words=replaced(text, reversions))
        return candidate

    @cached_property
    def amounts(self) -> set[str]:
        return amounts(f"{self.article.text}\n{self._given}")

    @cached_property
    def loanwords(self) -> set[str]:
        return loanwords(self.text)

    @cached_property
    def names(self) -> set[str]:
        is_japanese = self.language == Language.JAPANESE
        return names_in(self.language.words(self.opening)) if is_japanese else set()

    def content_words(self, text: str) -> list[Word]:
        return [word for word in self.language.words(text) if not is_function_word(word)]

    def foreign_words(self, text: str) -> int:
        """Count words such as 米 or 死去: often a fair abbreviation, sometimes an invented fact."""
        return sum(word.text.lstrip() not in self.text for word in self.content_words(text))

    def foreign_stems(self, text: str) -> int:
        """Count as `foreign_words` does, whatever a word's case, width or ending."""
        folded = self.language.folded
        source = folded(self.text)
        stems = (folded(word.text).strip()[:_STEM_CHARACTERS] for word in self.content_words(text))
        return sum(stem not in source for stem in stems)


def is_sound(candidate: Candidate, constraints: DraftConstraints, evidence: Evidence) -> bool:
    candidate = evidence.with_ordinary_text(candidate)
    text, ordinary = candidate.text, candidate.ordinary_text
    return (
        constraints.fits(text)
        and not constraints.missing(text)
        and amounts(ordinary) <= evidence.amounts
        and not fault(constraints.styled(text), constraints.form, evidence.language)
        and _is_about_article(candidate, evidence)
        and not cuts_a_name(ordinary, evidence.names, evidence.text)
    )


def _is_about_article(candidate: Candidate, evidence: Evidence) -> bool:
    text = candidate.ordinary_text
    words = len(evidence.content_words(text))
    if candidate.is_paraphrase:  # It may reword most of it, but chatter shares next to nothing.
        return words > 0 and 3 * evidence.foreign_stems(text) <= 2 * words
    # With nothing to copy that fits, our networks fill the room with stock news words.
    return 2 * evidence.foreign_words(text) < words
