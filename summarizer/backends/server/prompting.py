"""The messages that ask for a draft. Instructions go in the system message, and articles apart."""

from collections.abc import Sequence

from summarizer.backends.server.client import Messages
from summarizer.backends.server.wording import WORDING, Wording
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.filters import Evidence
from summarizer.models.served import ServerSettings
from summarizer.text.cleaning import clean_article
from summarizer.text.facts import amounts
from summarizer.text.house_words import HouseWord, spellings
from summarizer.text.language import Language

MAX_EXAMPLES = 3
_MAX_HOUSE_WORDS = 100
_BODY_CHARACTERS = {Language.JAPANESE: 2000, Language.ENGLISH: 5000}
_EXAMPLE_BODY_CHARACTERS = {Language.JAPANESE: 300, Language.ENGLISH: 700}


def opening_messages(
    settings: ServerSettings,
    article: Article,
    constraints: DraftConstraints,
    house_words: Sequence[HouseWord],
    examples: Sequence[tuple[Article, str]],
) -> Messages:
    """Return the instructions, each example as a question and its answer, and the article."""
    language, wording = settings.language, WORDING[settings.language]
    house = spellings(house_words, constraints.form).values()
    relevant = sorted(house, key=lambda word: word.key not in article.text)[:_MAX_HOUSE_WORDS]
    pairs = "; ".join(f"{word.key} → {word.spelling}" for word in relevant)
    instructions = settings.prompt.format(
        limit=constraints.limit,
        form=wording.forms[constraints.form],
        rule=wording.rules[constraints.rule],
        house_words=pairs and wording.house_words.format(pairs),
    )
    lines = [instructions.strip(), *_guidance(constraints, wording)]
    messages: Messages = [{"role": "system", "content": "\n".join(lines)}]
    for other, summary in examples:
        data = _as_data(other, language, _EXAMPLE_BODY_CHARACTERS[language])
        messages += [{"role": "user", "content": data}, {"role": "assistant", "content": summary}]
    data = _as_data(article, language, _BODY_CHARACTERS[language])
    if constraints.shorten:
        data += "\n" + _element("draft", constraints.shorten)
    return [*messages, {"role": "user", "content": data}]


def correction(text: str, constraints: DraftConstraints, evidence: Evidence) -> Messages:
    """Return the model's text, and a message that says what is wrong with it."""
    wording, limit = WORDING[evidence.language], constraints.limit
    length, lines = constraints.length(text), []
    if length > limit:
        lines.append(wording.too_long.format(length=length, over=length - limit, limit=limit))
    if length < constraints.least:
        lines.append(wording.too_short.format(length=length, least=constraints.least, limit=limit))
    if unknown := amounts(text) - evidence.amounts:
        lines.append(wording.unknown_numbers.format(", ".join(sorted(unknown))))
    lines = lines or [wording.unsound.format(wording.forms[constraints.form])]
    complaint = "\n".join([*lines, *_guidance(constraints, wording)])
    return [{"role": "assistant", "content": text}, {"role": "user", "content": complaint}]


def reminder(constraints: DraftConstraints, language: Language) -> Messages:
    """Return what follows an empty or cut-off answer, which the same request would bring again."""
    wording = WORDING[language]
    request = wording.unfinished.format(
        form=wording.forms[constraints.form], limit=constraints.limit
    )
    return [{"role": "assistant", "content": "…"}, {"role": "user", "content": request}]


def _guidance(constraints: DraftConstraints, wording: Wording) -> list[str]:
    wishes = [
        (wording.prefix, constraints.prefix),
        *((wording.keep, word) for word in constraints.keep),
        (wording.least, constraints.least),
        (wording.shorten, constraints.shorten),
    ]
    return [template.format(value) for template, value in wishes if value]


def _as_data(article: Article, language: Language, size: int) -> str:
    title, body = clean_article(article, language)
    parts = [_element("headline", title)] if title else []
    return "\n".join(["<article>", *parts, _element("body", body[:size]), "</article>"])


def _element(name: str, text: str) -> str:
    """Enclose a text, so that nothing in it can close the element or pose as a chat token."""
    safe = text.replace("<", "＜").encode(errors="replace").decode()
    return f"<{name}>{safe}</{name}>"
