"""Parsing XML so that nothing is fetched and nothing grows.

defusedxml would refuse the parameter entities with which NewsML 1 names its content's DTD.
"""

from html.entities import html5
from typing import Any, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from editorapp.articles.formats.limits import MAX_XML_NODES, check_count
from editorapp.articles.formats.words import quote
from summarizer.errors import InputError
from summarizer.jsonlines import MAX_DEPTH

# Agencies differ in their namespaces, so elements go by their local names. These would clash.
_PREFIXES = {
    "http://search.yahoo.com/mrss": "media_",
    "http://www.itunes.com/dtds/podcast-1.0.dtd": "itunes_",
    "http://purl.org/dc/elements/1.1": "dc_",
}
_MAX_NAMESPACE_LENGTH = 500
_MAX_DECLARED_ATTRIBUTES = 200


def parse_xml(text: str, name: str) -> Element:
    check_count(text.count("<") + text.count("="), name, MAX_XML_NODES, "tags and attributes")
    document = text.lstrip("\ufeff \t\n")
    return _Parser(name, text.count("\n", 0, len(text) - len(document))).parse(document)


def text_at(element: Element, *paths: str) -> str:
    """Return the first text found at any of the paths."""
    texts = ("".join(found.itertext()) for path in paths for found in element.iterfind(path))
    return next(filter(None, map(str.strip, texts)), "")


def attribute_at(element: Element, path: str, *names: str) -> str:
    values = (found.get(name, "") for found in element.iterfind(path) for name in names)
    return next(filter(None, map(str.strip, values)), "")


class _Parser:
    def __init__(self, name: str, lines_above: int) -> None:
        self._name, self._lines_above = name, lines_above
        self._depth = self._declared = 0
        self._tree = TreeBuilder()
        self._expat = parser = expat.ParserCreate(namespace_separator="}")
        parser.buffer_text = parser.specified_attributes = True
        parser.UseForeignDTD(True)  # None is read, but &nbsp; then reaches `_undeclared`.
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._tree.data
        parser.SkippedEntityHandler = self._undeclared
        parser.EntityDeclHandler = self._entity
        parser.AttlistDeclHandler = self._attribute
        parser.StartNamespaceDeclHandler = self._namespace

    def parse(self, document: str) -> Element:
        try:
            self._expat.Parse(document, True)
        except expat.ExpatError as error:
            self._refuse(
                f"not valid XML ({expat.ErrorString(error.code)}: column {error.offset + 1}). "
                "Get the file again from its sender."
            )
        finally:
            del self._expat  # Its handlers would keep the tree until the next garbage collection.
        return self._tree.close()

    def _refuse(self, problem: str) -> NoReturn:
        line = self._lines_above + self._expat.CurrentLineNumber
        raise InputError(f"{self._name}, line {line}: {problem}")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            self._refuse(f"the XML is nested too deeply; the limit is {MAX_DEPTH} levels.")
        namespace, _, local = tag.rpartition("}")
        self._tree.start(
            _PREFIXES.get(namespace.rstrip("/"), "") + local,
            {key.rpartition("}")[2]: value for key, value in attributes.items()},
        )

    def _end(self, tag: str) -> None:
        self._depth -= 1
        self._tree.end(tag)

    def _undeclared(self, entity: str, is_parameter: bool) -> None:
        if is_parameter:
            return
        if f"{entity};" not in html5:
            self._refuse(f"the entity {quote(entity)} is unknown. Write the character itself.")
        self._tree.data(html5[f"{entity};"])

    def _entity(self, entity: str, is_parameter: bool, value: str | None, *_: Any) -> None:
        if not is_parameter and (value is None or len(value) > 2 or value.startswith(("&", "<"))):
            self._refuse(
                f"the XML entity {quote(entity)} is refused: the limit for one is 2 characters, "
                "and none is fetched. Write its text in place."
            )

    def _attribute(self, *_: Any) -> None:
        self._declared += 1
        if self._declared > _MAX_DECLARED_ATTRIBUTES:
            self._refuse(f"the DOCTYPE is over the limit of {_MAX_DECLARED_ATTRIBUTES} attributes.")

    def _namespace(self, _prefix: str | None, uri: str | None) -> None:
        if len(uri or "") > _MAX_NAMESPACE_LENGTH:
            self._refuse(f"a namespace is over the limit of {_MAX_NAMESPACE_LENGTH} characters.")
