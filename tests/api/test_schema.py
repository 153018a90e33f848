"""The schema and its page. conftest.py holds real answers to it."""

import subprocess
import sys

from drf_spectacular.drainage import GENERATOR_STATS, reset_generator_stats
from drf_spectacular.validation import validate_schema

from editorapp.api import schema
from tests.files import ROOT

OPERATIONS = """
list_articles send_articles get_article erase_article
list_revisions import_file list_summaries withdraw_summary
summarize list_drafts list_edits list_slots list_studies get_study export_edits export_study
list_models list_jobs get_job retry_job
"""
COMPONENTS = """
Article Condition Draft DraftPage Edit EditPage Error Import Job JobPage ListedArticle
ListedArticlePage Model ModelPage Receipt Receipts Revision RevisionPage SentArticle Slot SlotPage
Study StudyPage Summary SummaryPage TextToSummarize Withdrawal Wording Wordings
"""


def test_the_schema_is_valid_without_warnings_and_has_only_public_calls(client):
    reset_generator_stats()
    schema.document.cache_clear()
    document = client.get("/api/v1/openapi.json").json()
    validate_schema(document)
    assert not GENERATOR_STATS
    assert {path[:8] for path in document["paths"]} == {"/api/v1/"}


def test_the_names_that_generated_clients_use_stay():
    document = schema.document()
    operations = [one for methods in document["paths"].values() for one in methods.values()]
    assert {operation["operationId"] for operation in operations} == set(OPERATIONS.split())
    assert set(document["components"]["schemas"]) == set(COMPONENTS.split())


def test_making_the_schema_asks_the_database_nothing(db, django_assert_num_queries):
    schema.document.cache_clear()
    with django_assert_num_queries(0):
        schema.document()


def test_the_page_shows_every_call_and_field_to_a_stranger(client, db):
    page = client.get("/api/v1/").text
    for path, methods in schema.document()["paths"].items():
        assert all(f"{method.upper()} {path}" in page for method in methods)
    for shape in schema.document()["components"]["schemas"].values():
        assert all(f"{name}</code>" in page for name in shape["properties"])
    assert "`" not in page


def test_starting_the_server_imports_no_heavy_library():
    script = (
        "import sys, django; django.setup(); import editorapp.urls;"
        "print({'jsonschema', 'torch', 'openpyxl'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert run.stdout == "set()\n", run.stderr
