"""Telling the XML formats apart, by their root element."""

import re

from editorapp.articles.formats import feeds, newsml1, newsml_g2, nitf
from editorapp.articles.formats.wire import collect_items
from editorapp.articles.formats.words import quote
from editorapp.articles.formats.xml_trees import parse_xml
from editorapp.articles.incoming import ParseResult
from summarizer.errors import InputError

_HTML = re.compile(
    r"(?:[\s\ufeff]|<\?[^>]*>|<!--.*?-->)*+<(?:!doctype\s+html|(?:html|head|body|h1|div|p|br|meta"
    r"|title|table|script|center)[\s/>])",
    re.IGNORECASE | re.DOTALL,
)


def read_xml(text: str, name: str) -> ParseResult:
    if _HTML.match(text[:10_000]):
        raise InputError(
            f"{name}: this is an HTML page, perhaps an error or a sign-in page, and not a feed or "
            "an article file. Check the address, or save the story as plain text."
        )
    root = parse_xml(text, name)
    if root.tag == "rss":
        return collect_items("RSS 2.0", feeds.rss_items(root), name, newest_first=True)
    if root.tag == "RDF" and root.find("channel") is not None:
        return collect_items("RSS 1.0", feeds.rss_items(root), name, newest_first=True)
    if root.tag in ("feed", "entry"):
        return collect_items("Atom", feeds.atom_items(root), name, newest_first=True)
    if root.tag in ("newsMessage", "newsItem", "contentSet", *newsml_g2.TEXTLESS_ITEMS):
        return collect_items("NewsML-G2", newsml_g2.parse_items(root), name)
    if root.tag in ("NewsML", "NewsItem"):
        return collect_items("NewsML 1", newsml1.parse_items(root), name)
    if root.tag == "nitf":
        return collect_items("NITF", nitf.parse_items(root), name)
    raise InputError(
        f"{name}: XML that opens with {quote(root.tag)} is none of the formats that can be "
        "imported: RSS, Atom, NewsML-G2, NewsML 1 and NITF."
    )
