"""Finding the summary in what a chat model wrote."""

import re

import regex

from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.form import Form
from summarizer.text.language import Language
from summarizer.text.words import fold
from summarizer.text.wrapping import unwrapped

_THINKING_END = re.compile(
    r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]|<\|channel\|>final<\|message\|>", re.I
)
_THINKING_START = re.compile(
    r"<(?:think|thinking|thought|reasoning)>|\[THINK\]|<\|channel\|>", re.I
)
_MAX_ANSWER_CHARACTERS = 4000
_INVISIBLE = regex.compile(r"[[\p{Cc}\p{Cs}\u200b\ufeff]--[\n\t]]", regex.V1)
_MARKUP = re.compile(r"^```.*|\*\*|</?(?:headline|summary|article|body)>", re.M)
_LIST_MARK = re.compile(r"^(?:#+|[-*>•]|\d[.)])\s+")
_LABEL = re.compile(
    r"^(?:(?:headline|title|summary|answer"
    r"|here(?: is|'s|’s) [^:]{0,60}(?:headline|summary)[^:]{0,40}"
    r"|見出し案?|要約文?|タイトル|回答)\s*[:：]|【(?:見出し|要約)】)\s*",
    re.I,
)
_PREAMBLE = re.compile(
    r"[:：]$|^(?:見出し|要約|headline|summary)$|(?:以下|次)の(?:とお|通)りです。?$", re.I
)
_COUNT = re.compile(r"\s*[(（]約?\d+\s*(?:文字|字|characters?|chars?)[)）]$")
_REFUSAL = re.compile(
    r"(?:I(?:'m|’m| am) (?:sorry|unable|not able)|I (?:cannot|can['’]t|apologi[sz]e)|Sorry,"
    r"|As an AI|申し訳(?:ありません|ございません)|すみません)"
    r"|.{0,40}(?:お答え|お手伝い|お応え|要約)(?:することは|は)?できません"
)


def summary_in(answer: str, constraints: DraftConstraints, language: Language) -> str:
    """Return the answer without thinking, markup, labels, comments or quotation marks around it."""
    answer = _THINKING_START.split(_THINKING_END.split(answer)[-1])[0][:_MAX_ANSWER_CHARACTERS]
    answer = _MARKUP.sub("", _INVISIBLE.sub("", answer)).replace("\t", " ")
    lines: list[str] = []
    for line in (_LIST_MARK.sub("", line.strip()) for line in answer.splitlines()):
        if lines and (not line or constraints.form == Form.HEADLINE):
            break
        if line and not _PREAMBLE.search(line) and (line := _COUNT.sub("", _LABEL.sub("", line))):
            lines.append(line)
    joined = (" " if language == Language.ENGLISH else "").join(lines)
    text = unwrapped(joined, constraints.form, language, constraints.prefix)
    prefix = constraints.prefix
    if language.folded(text[: len(prefix)]) == language.folded(prefix):
        return prefix + text[len(prefix) :]
    return text


def is_refusal(text: str, source: str) -> bool:
    """Return whether the text is a model's apology, and not one that the article reports."""
    found = _REFUSAL.match(text)
    return found is not None and fold(found[0]) not in fold(source)
