"""What a server's prompt says of the newsroom's style. The desk has it, and answers the signals."""

from typing import Any

from django.dispatch import Signal

from editorapp.drafting.models import Slot
from summarizer.corpus import Article
from summarizer.text.house_words import HouseWord

house_words_wanted = Signal()
examples_wanted = Signal()
"""Sent with `article` and `slot`."""


def house_words() -> list[HouseWord]:
    answers: list[Any] = house_words_wanted.send(None)
    return [word for _, words in answers for word in words]


def examples(article: Article, slot: Slot) -> list[tuple[Article, str]]:
    """Return other articles with their published summaries, most similar first."""
    answers: list[Any] = examples_wanted.send(None, article=article, slot=slot)
    return [example for _, found in answers for example in found]
