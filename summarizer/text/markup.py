"""From HTML, XHTML and NITF to clean paragraphs, one a line."""

import html
import re
from collections import Counter
from xml.etree.ElementTree import Element

MAX_MARKUP = 4_000_000
"""In characters, for one article."""


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _names(
    "address article blockquote body br caption center dd details div dl dt figure footer h1 h2 h3 "
    "h4 h5 h6 header hr html li main ol p pre section summary table tr ul "
    "block bq credit fn hl1 hl2"
)
_INLINE = _names(
    "a abbr b big cite code em font i img ins mark q rb ruby s small span strong sub sup tbody td "
    "tfoot th thead time u wbr chron city country event function location money num org person"
)
_DROPPED = _names(
    "aside audio button del figcaption head iframe nav noscript object rp rt rtc script select "
    "style svg template title video media media-caption nitf-table-metadata note"
)
_KNOWN = _BLOCKS | _INLINE | _DROPPED
_RUNNING = _INLINE | {"p"}
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")

# Not html.parser: in older Pythons it takes quadratic time on unclosed tags.
_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[|\]\]>|<[!?][^<>]*+>"
    r"|<(?P<raw>script|style)(?=[\s>])(?![^<>]*/>).*?(?:</(?P=raw)\s*>|\Z)"
    r"""|<(?P<end>/)?(?P<name>[a-z][a-z0-9:.-]*+)(?P<rest>(?:[\s/](?:"[^"<]*+"|'[^'<]*+'|[^<>])*+)?)>""",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(r"</?([a-z][a-z0-9]*+)(?:[\s/][^<>]*+)?>", re.IGNORECASE)
_ESCAPED_TAG = re.compile(r"&lt;(?:/p|/div|br ?/?)&gt;", re.IGNORECASE)
_REFERENCE = re.compile(r"&#?[0-9A-Za-z]++;")
_CLASS = re.compile(r"""\bclass\s*=\s*("[^"]*+|'[^']*+|\S*)""", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\xa0]+")
_CAPTION = re.compile(r"""(?<![^\s"'])(?!has-|with-|no-)[\w-]*caption""")
_INVISIBLE = re.compile(r"[\0-\x08\x0e-\x1f\x7f\u200b\ufeff]")
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_WRAP_IN_JAPANESE = re.compile(f"\n(?:(?<=[{_WIDE}]\n)|(?=[{_WIDE}]))")
_WRAP_IN_A_SENTENCE = re.compile("(?<=[ぁ-ヺー一-鿿、0-9０-９])\r?\n(?=[ぁ-ヺー一-鿿、。」])")


def has_markup(text: str) -> bool:
    return any(tag[1].lower() in _KNOWN for tag in _TAG.finditer(text))


def from_plain(text: str) -> str:
    lines = _SPACE.sub(" ", _INVISIBLE.sub("", _checked(text))).splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))


def from_html(text: str) -> str:
    """Feeds put plain text, HTML and HTML escaped twice in the same places."""
    if re.search(r"#\d{100}", text):
        raise ValueError("a character reference (&#…;) has a huge number.")
    if not has_markup(_checked(text)):
        is_escaped, text = _ESCAPED_TAG.search(text), unescaped(text)
        if not is_escaped:
            return from_plain(text)
    paragraphs, position = _Paragraphs(), 0
    for token in _TOKEN.finditer(text):
        paragraphs.add(unescaped(text[position : token.start()]))
        position = token.end()
        if name := (token["name"] or "").lower():
            if not token["end"]:
                classes = _CLASS.search(token["rest"])
                paragraphs.open(name, classes[1] if classes else "")
            if token["end"] or name in _VOID or token["rest"].endswith("/"):
                paragraphs.close(name)
    paragraphs.add(unescaped(text[position:]))
    return paragraphs.text()


def from_text(text: str) -> str:
    """For text of no stated type."""
    if has_markup(text) or _ESCAPED_TAG.search(text):
        return from_html(text)
    # Where indents mark the paragraphs, a break in mid-sentence is only the wire's line width.
    is_indented = text.lstrip(" \t\r\n").startswith("\u3000")
    return from_plain(_WRAP_IN_A_SENTENCE.sub("", text) if is_indented else text)


def from_element(element: Element | None) -> str:
    """Its content, be that elements, escaped HTML or plain text."""
    if element is None:
        return ""
    if len(element) == 0:
        return from_text(element.text or "")
    paragraphs = _Paragraphs()
    _walk(element, paragraphs)
    return paragraphs.text()


def unescaped(text: str) -> str:
    """Only references that end in a semicolon, or an address's `&copy=2` would become `©=2`."""
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), text)


def _checked(text: str) -> str:
    if len(text) > MAX_MARKUP:
        raise ValueError(
            f"the text and its markup are over the limit of {MAX_MARKUP:,} characters."
        )
    return text


class _Paragraphs:
    def __init__(self) -> None:
        self._open: list[tuple[str, bool]] = []  # With whether its content is dropped.
        self._counts: Counter[str] = Counter()
        self._blocks: list[list[str]] = [[]]
        self._has_blocks = False

    def open(self, name: str, classes: str = "") -> None:
        innermost = self._open[-1][0] if self._open else ""
        is_in_ruby = innermost in ("rt", "rp") and name in ("rt", "rp", "rb")
        if is_in_ruby or (innermost == "p" and name in ("p", "div")):
            self.close(innermost)  # HTML lets these end tags be left out.
        # Not any class with the word in it: "has-caption" may be on the whole story.
        is_caption = classes and _CAPTION.search(classes[:500])
        self._open.append((name, self._is_dropping or name in _DROPPED or bool(is_caption)))
        self._counts[name] += 1
        self._border(name)
        if name == "q":
            self.add("“")

    def close(self, name: str) -> None:
        if name == "q" and self._counts[name]:
            self.add("”")
        self._border(name)
        while self._counts[name]:
            closed, _ = self._open.pop()
            self._counts[closed] -= 1
            if closed == name:
                break

    def add(self, text: str) -> None:
        if not text or self._is_dropping:
            return
        if self._counts.get("sup"):
            text = text.translate(_RAISED)  # Or 10² would turn into 102.
        if self._counts.get("pre"):
            self._blocks += [[line] for line in text.splitlines()]
        else:
            self._blocks[-1].append(text)

    def end_paragraph(self) -> None:
        if self._blocks[-1] and not self._is_dropping:
            self._blocks.append([])

    def text(self) -> str:
        """Without any block element, the line breaks are all that marks the paragraphs."""
        blocks = ("".join(parts) for parts in self._blocks)
        return from_plain("\n".join(map(_unwrapped, blocks) if self._has_blocks else blocks))

    @property
    def _is_dropping(self) -> bool:
        return bool(self._open) and self._open[-1][1]

    def _border(self, name: str) -> None:
        if name in _BLOCKS and not self._is_dropping:
            self._has_blocks = True
            self.end_paragraph()
        elif name in ("td", "th"):
            self.add(" ")


def _unwrapped(block: str) -> str:
    """Joins the lines of the source, except where an indent opens a Japanese paragraph."""
    if "\n" not in block:
        return block
    text = "\n".join(filter(None, (line.strip(" \t") for line in block.splitlines())))
    parts = text.split("\n\u3000")
    return "\n".join(_WRAP_IN_JAPANESE.sub("", part).replace("\n", " ") for part in parts)


def _walk(element: Element, paragraphs: _Paragraphs) -> None:
    # An agency's own elements are paragraphs, unless they stand in running text.
    is_running = element.tag.lower() in _RUNNING or any(
        text and text.strip() for text in (element.text, *(child.tail for child in element))
    )
    paragraphs.add(element.text or "")
    for child in element:
        name = child.tag.lower()
        is_paragraph = not is_running and name not in _KNOWN
        paragraphs.open(name, child.get("class", ""))
        if is_paragraph and len(child) == 0:
            for line in from_element(child).splitlines():
                paragraphs.end_paragraph()
                paragraphs.add(line)
        else:
            _walk(child, paragraphs)
        if is_paragraph:
            paragraphs.end_paragraph()
        paragraphs.close(name)
        paragraphs.add(child.tail or "")
