"""The OpenAPI document as the rows of a page."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.html import format_html, format_html_join

from editorapp.api.errors import CODES

Schema = dict[str, Any]


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    is_required: bool
    meaning: str


def described(document: Schema) -> dict[str, Any]:
    shapes = document["components"]["schemas"]
    return {
        "introduction": _paragraphs(document["info"]["description"]),
        "calls": [
            _call(method, path, operation, shapes)
            for path, methods in document["paths"].items()
            for method, operation in methods.items()
        ],
        "error": list(_fields(shapes["Error"], shapes)),
        "codes": [(status, code, _marked(meaning)) for code, (status, meaning) in CODES.items()],
    }


def _call(method: str, path: str, operation: Schema, shapes: Schema) -> dict[str, Any]:
    parameters = [
        _field(one["name"], one["schema"] | one, one.get("required", False))
        for one in operation.get("parameters", [])
    ]
    parts = {"body": operation.get("requestBody", {}), "response": operation["responses"]["200"]}
    return {
        "name": operation["operationId"],
        "method": method.upper(),
        "path": path,
        "summary": operation["summary"],
        "description": _paragraphs(operation["description"]),
        "parameters": parameters,
        **{
            name: {"type": media_type, "fields": list(_fields(content["schema"], shapes))}
            for name, part in parts.items()
            for media_type, content in part.get("content", {}).items()
        },
    }


def _fields(schema: Schema, shapes: Schema, prefix: str = "") -> Iterator[Field]:
    schema = schema.get("oneOf", [schema])[0]
    if "$ref" in schema:
        schema = shapes[schema["$ref"].rpartition("/")[2]]
    for name, inner in schema.get("properties", {}).items():
        yield _field(prefix + name, inner, name in schema.get("required", ()))
        yield from _fields(inner.get("items", {}), shapes, f"{prefix}{name}[].")


def _field(name: str, schema: Schema, is_required: bool) -> Field:
    notes = [schema.get("description", "")]
    if values := schema.get("items", schema).get("enum"):
        notes.append(f"Values: {', '.join(f'`{value}`' for value in values)}.")
    if "maximum" in schema:
        notes.append(f"From {schema['minimum']:,} to {schema['maximum']:,}.")
    if "maxLength" in schema:
        notes.append(f"Up to {schema['maxLength']:,} characters.")
    if schema.get("default", "") != "":
        notes.append(f"By default `{str(schema['default']).lower()}`.")
    kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    kind = " or ".join(str(schema.get("format", one)) if one == "string" else one for one in kinds)
    return Field(name, kind, is_required, _marked(" ".join(notes)))


def _paragraphs(text: str) -> list[str]:
    return [_marked(paragraph) for paragraph in text.split("\n\n")]


def _marked(text: str) -> str:
    """Backticks are all the Markdown that the document has."""
    parts = enumerate(text.split("`"))
    pieces = [(format_html("<code>{}</code>", part) if n % 2 else part,) for n, part in parts]
    return format_html_join("", "{}", pieces)
