"""A page of drafts, each word shaded by its mixture coefficient, as in Table 2 of Weber et al."""

from collections.abc import Sequence
from html import escape
from statistics import fmean
from typing import NamedTuple

from summarizer.corpus import Article
from summarizer.text.language import Language, join
from summarizer.text.words import Word

_MAX_BODY_CHARACTERS = 400
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Copied and generated words</title>
<style>
body { font: 16px/1.7 system-ui, sans-serif; color: #111; background: #fff;
  max-width: 52em; margin: 2em auto; padding: 0 1em; }
section { border-top: 1px solid #ccc; padding: .8em 0; }
h2 { font-size: 1em; margin: 0; }
h2 small, .body { color: #555; font-weight: normal; font-size: .875em; }
p { margin: .3em 0; }
.draft { font-size: 1.25em; line-height: 2.2; }
ruby { ruby-position: under; margin-right: 1px; }
rt { font-size: .5em; color: #555; }
span { background: rgb(60 140 255 / calc(var(--m) * .7)); white-space: pre; }
</style>
<h1>Copied and generated words</h1>
"""


class ShadedDraft(NamedTuple):
    id: str | int
    article: Article
    words: list[Word]
    mixtures: list[float]
    error: str = ""


def render_page(drafts: Sequence[ShadedDraft], language: Language) -> str:
    means = [fmean(draft.mixtures) for draft in drafts if draft.mixtures]
    legend = (
        "<p>Under each word is its mixture coefficient, in percent: from "
        f"{_word('copied', 0)} to {_word('generated', 1)}."
    )
    if means:
        legend += f" The mean over {len(means)} drafts is {100 * fmean(means):.0f}."
    return "".join([_HEAD, legend, "</p>\n", *(_section(d, language) for d in drafts), "</html>\n"])


def _section(draft: ShadedDraft, language: Language) -> str:
    title, body = draft.article
    ends = [len(join(draft.words[:number])) for number in range(len(draft.words) + 1)]
    text = join(draft.words)
    words = [_word(text[ends[i] : ends[i + 1]], m) for i, m in enumerate(draft.mixtures)]
    ellipsis = "…" if len(body) > _MAX_BODY_CHARACTERS else ""
    return (
        f'<section lang="{language}">'
        f"<h2>{escape(title)} <small>{escape(str(draft.id))}</small></h2>"
        f'<p class="body">{escape(body[:_MAX_BODY_CHARACTERS])}{ellipsis}</p>'
        f'<p class="draft">{"<wbr>".join(words) or escape(draft.error)}</p></section>\n'
    )


def _word(text: str, mixture: float) -> str:
    shaded = f'<span style="--m:{mixture:.2f}">{escape(text.lstrip(" ") or text)}</span>'
    space = " " if text.startswith(" ") else ""
    return f"{space}<ruby>{shaded}<rt>{100 * mixture:.0f}</rt></ruby>"
