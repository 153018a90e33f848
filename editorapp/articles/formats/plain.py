"""One article as plain text. As the last resort, it refuses what looks like another format."""

import re
from typing import TextIO

from editorapp.articles.formats.columns import NO_BODY
from editorapp.articles.formats.delimited import looks_like_table
from editorapp.articles.incoming import Incoming, ParseResult
from editorapp.articles.models import MAX_BODY_LENGTH, MAX_TITLE_LENGTH
from summarizer.errors import InputError
from summarizer.text.markup import has_markup

_MAX_LENGTH = MAX_TITLE_LENGTH + MAX_BODY_LENGTH
_MAX_HEADLINE_LENGTH = 150
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1f\x7f-\x9f\uf8f0-\uf8f3]")
_JSON = re.compile(r"""\{\s*["']|"\w+"\s*:\s*["\[{]""")
_XML = re.compile(r"<\?xml|</[A-Za-z][\w:.-]*>|<!doctype", re.IGNORECASE)


def read_plain(file: TextIO, name: str) -> ParseResult:
    whole = file.read(_MAX_LENGTH + 1)
    text = whole.lstrip("\ufeff").removesuffix("\x1a")
    if _CONTROL.search(text):
        raise InputError(f"{name}: this is not text, nor any other format that can be imported.")
    for pattern, what in ((_JSON, "JSON"), (_XML, "XML")):
        if found := pattern.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(
                f"{name}, line 1: not valid {what}, though line {line} looks like it. "
                "Mend the beginning of the file."
            )
    if looks_like_table(text):
        raise InputError(f"{name}: this looks like a table, with no column of text. {NO_BODY}")
    if has_markup(text):
        raise InputError(f"{name}: this is HTML, not an article. Save the story as plain text.")
    if len(whole) > _MAX_LENGTH:
        raise InputError(
            f"{name}: plain text is one article, and the limit is {MAX_BODY_LENGTH:,} characters."
        )
    if not text.strip():
        raise InputError(f"{name}: the file has no articles.")
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    title, _, body = _strip_empty_lines(text).partition("\n")
    if not body or len(title) > _MAX_HEADLINE_LENGTH or title.rstrip().endswith(("。", "．", ".")):
        title, body = "", text
    try:
        return ParseResult("plain text", [Incoming(title.strip(), _strip_empty_lines(body))])
    except ValueError as error:
        raise InputError(f"{name}: {error}") from error


def _strip_empty_lines(text: str) -> str:
    """Remove the empty lines around the text, but keep the indent of its first paragraph."""
    indent = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, indent) + 1 :].rstrip()
