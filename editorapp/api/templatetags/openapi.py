"""Filters that turn parts of the OpenAPI document into the reference page's tables."""

import re
from typing import Any

from django.template import Library
from django.utils.html import escape
from django.utils.safestring import mark_safe

Schema = dict[str, Any]
register = Library()


@register.filter
def code_spans(text: str) -> str:
    """Render backticks, which are all the Markdown that the document has."""
    return mark_safe(re.sub("`(.*?)`", r"<code>\1</code>", escape(text)))


@register.filter
def parameter_rows(parameters: list[Schema]) -> list[Schema]:
    return [_row(one["name"], one["schema"] | one, "required" in one) for one in parameters]


@register.filter
def field_rows(schema: Schema, components: Schema, prefix: str = "") -> list[Schema]:
    schema = schema.get("oneOf", [schema])[0]
    if "$ref" in schema:
        schema = components[schema["$ref"].rpartition("/")[2]]
    rows = []
    for name, field in schema.get("properties", {}).items():
        rows.append(_row(prefix + name, field, name in schema.get("required", ())))
        rows += field_rows(field.get("items", {}), components, f"{prefix}{name}[].")
    return rows


def _row(name: str, schema: Schema, is_required: bool) -> Schema:
    notes = [schema.get("description", "")]
    if values := schema.get("items", schema).get("enum"):
        notes.append(f"Values: {', '.join(f'`{value}`' for value in values)}.")
    if "maximum" in schema:
        notes.append(f"From {schema['minimum']:,} to {schema['maximum']:,}.")
    if "maxLength" in schema:
        notes.append(f"Up to {schema['maxLength']:,} characters.")
    if schema.get("default", "") != "":
        notes.append(f"By default `{str(schema['default']).lower()}`.")
    types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    kind = " or ".join(str(schema.get("format", one)) if one == "string" else one for one in types)
    return {"name": name, "type": kind, "is_required": is_required, "meaning": " ".join(notes)}
