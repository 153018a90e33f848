"""The newsroom's style, for drafts and a server's prompt. The desk answers the signals."""

from typing import TYPE_CHECKING, Any

from django.dispatch import Signal

from summarizer.corpus import Article
from summarizer.text.house_style import HouseStyle
from summarizer.text.house_words import HouseWord

if TYPE_CHECKING:
    from editorapp.drafting.models import Slot

house_style_wanted = Signal()
"""Sent with `language` and `width`."""
house_words_wanted = Signal()
examples_wanted = Signal()
"""Sent with `article` and `slot`."""


def house_style(language: str, width: str) -> HouseStyle:
    answers: list[Any] = house_style_wanted.send(None, language=language, width=width)
    styles: list[HouseStyle] = [style for _, style in answers]
    return styles[0]


def house_words() -> list[HouseWord]:
    answers: list[Any] = house_words_wanted.send(None)
    return [word for _, words in answers for word in words]


def examples(article: Article, slot: "Slot") -> list[tuple[Article, str]]:
    """Return other articles with their published summaries, most similar first."""
    answers: list[Any] = examples_wanted.send(None, article=article, slot=slot)
    return [example for _, found in answers for example in found]
