"""The schema and its page. conftest.py holds real answers to it."""

import subprocess
import sys

from drf_spectacular.drainage import GENERATOR_STATS, reset_generator_stats
from drf_spectacular.validation import validate_schema

from editorapp.api import schema
from tests.files import ROOT


def test_the_schema_is_valid_without_warnings_and_has_only_public_calls(client):
    reset_generator_stats()
    schema.document.cache_clear()
    document = client.get("/api/v1/openapi.json").json()
    validate_schema(document)
    assert not GENERATOR_STATS
    assert {path[:8] for path in document["paths"]} == {"/api/v1/"}


def test_the_page_shows_every_call_and_field_to_a_stranger(client, db):
    page = client.get("/api/v1/").text
    for path, methods in schema.document()["paths"].items():
        assert all(f"{method.upper()} {path}" in page for method in methods)
    for shape in schema.document()["components"]["schemas"].values():
        assert all(f"{name}</code>" in page for name in shape["properties"])
    assert "`" not in page


def test_starting_the_server_imports_neither_the_schemas_machinery_nor_torch():
    script = (
        "import sys, django; django.setup(); import editorapp.urls;"
        "print({'drf_spectacular', 'jsonschema', 'torch', 'openpyxl'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert run.stdout == "set()\n", run.stderr
