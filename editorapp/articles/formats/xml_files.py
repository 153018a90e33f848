"""Telling the XML formats apart, by their root element."""

import re

from editorapp.articles.formats import feeds, newsml1, newsml_g2, nitf
from editorapp.articles.formats.reading import Reading
from editorapp.articles.formats.sendings import quoted
from editorapp.articles.formats.wire import collected
from editorapp.articles.formats.xml_trees import parse_xml
from summarizer.errors import InputError

_HTML = re.compile(
    r"(?:[\s\ufeff]|<\?[^>]*>|<!--.*?-->)*+<(?:!doctype\s+html|(?:html|head|body|h1|div|p|br|meta"
    r"|title|table|script|center)[\s/>])",
    re.IGNORECASE | re.DOTALL,
)


def read_xml(text: str, name: str) -> Reading:
    if _HTML.match(text[:10_000]):
        raise InputError(
            f"{name}: this is an HTML page, perhaps an error or a sign-in page, and not a feed or "
            "an article file. Check the address, or save the story as plain text."
        )
    root = parse_xml(text, name)
    if root.tag == "rss" or (root.tag == "RDF" and root.find("channel") is not None):
        format = "RSS 2.0" if root.tag == "rss" else "RSS 1.0"
        return collected(format, feeds.rss_items(root), name, newest_first=True)
    if root.tag in ("feed", "entry"):
        return collected("Atom", feeds.atom_items(root), name, newest_first=True)
    if root.tag in ("newsMessage", "contentSet", *newsml_g2.ITEMS):
        return collected("NewsML-G2", newsml_g2.items_in(root), name)
    if root.tag in ("NewsML", "NewsItem"):
        return collected("NewsML 1", newsml1.items_in(root), name)
    if root.tag == "nitf":
        return collected("NITF", nitf.items_in(root), name)
    raise InputError(
        f"{name}: XML that opens with {quoted(root.tag)} is none of the formats that can be "
        "imported: RSS, Atom, NewsML-G2, NewsML 1 and NITF."
    )
