"""Removing markup and publishers' boilerplate from what a model reads. The stored text stays."""

import re
from contextlib import suppress
from functools import lru_cache

from summarizer.corpus import Article
from summarizer.text.language import Language
from summarizer.text.markup import MAX_MARKUP, from_html, has_markup, unescaped

MAX_CLEANED_CHARACTERS = 1500
"""How many characters are cleaned: more than any of our networks reads."""
_SHORTCODE = re.compile(
    r"\[(caption|embed|audio|video|playlist|gallery)\b[^\[\]]*+\](?:[^\[]*+\[/\1\])?"
)
_HUGE_REFERENCE = re.compile(r"&?#\d{100,}+;?")
_LABELS = r"[速詳続訃特]報|第[\d一二三四五六七八九]報|独自|号外|(?:随時)?更新"
_LABELS += "|動画|写真|図解|解説|特集"
_LABEL = rf"(?:\s*[【\[［＜<〈(（](?:{_LABELS})(?:あり|付き)?[】\]］＞>〉)）]\s*)+"
_OUTER_LABELS = re.compile(f"^{_LABEL}|{_LABEL}$")
_BYLINE = re.compile(
    r"^【[^】\n]{1,20}(?:[=＝][^】\d\n]{1,15}|共同|時事|AFP|ＡＦＰ|日発)】"
    r"|^[(（][^)）\n]{1,12}(?:通信|新聞)[)）]"
)
_JAPANESE, _KANA, _POWER = r"[、-ヿ㐀-鿿]", r"[ぁ-ゖ、]", "[百千万億兆]"
_IN_AMOUNT = re.compile(rf"(?<=\d {_POWER}) (?=\d)|(?<=\d) (?={_POWER})")
_GAPS = re.compile(
    "|".join(
        (
            rf"(?<={_KANA})\s+(?=\S)|(?<=\S)\s+(?={_KANA})",
            # Between two nouns, a space or the end of a short line may be all that parts them.
            rf"(?<=[^\n]{{20}}{_JAPANESE})\n(?={_JAPANESE})",
            rf"(?<=\d)[ \t]+(?={_JAPANESE})|(?<=\d)\n(?={_POWER})",
            rf"(?:(?<=\d{_POWER})|(?<=\d{_POWER}{_POWER})|(?<=\d[,.，．]))[ \n](?=\d)",
        )
    )
)
_WRAPPED_NUMBER = re.compile(r"(?<=[ぁ-ゖ])([^\nぁ-ゖ]*\d)\n(?=\d)")


@lru_cache(maxsize=64)
def clean_article(article: Article, language: Language) -> Article:
    title = _without_markup(article.title[:MAX_CLEANED_CHARACTERS])
    body = _without_markup(article.body).lstrip()
    if language != Language.JAPANESE:
        return Article(title, body)
    title = _IN_AMOUNT.sub("", _OUTER_LABELS.sub("", title.strip())) or title
    opening = _IN_AMOUNT.sub(
        "", _BYLINE.sub("", body[:MAX_CLEANED_CHARACTERS].replace("\r\n", "\n"))
    )
    opening = _GAPS.sub("", _WRAPPED_NUMBER.sub(r"\1", opening)) or body[:MAX_CLEANED_CHARACTERS]
    return Article(title, opening + body[MAX_CLEANED_CHARACTERS:])


def _without_markup(text: str) -> str:
    """Take out HTML, with its ruby readings and captions, and WordPress's shortcodes."""
    text = _SHORTCODE.sub("", text)
    if has_markup(text):
        with suppress(ValueError):  # It is nested too deeply to parse.
            return from_html(_HUGE_REFERENCE.sub("", text[:MAX_MARKUP]))
    return unescaped(_HUGE_REFERENCE.sub("", text))
