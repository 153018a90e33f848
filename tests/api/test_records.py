"""Drafts, edits, studies, models and jobs: what each role gets, and what stays secret."""

import csv
import io
from zipfile import ZipFile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from editorapp.core.roles import set_roles
from editorapp.desk import claims
from editorapp.desk.models import ArticleView
from editorapp.drafting.models import DraftJob, ModelVersion
from editorapp.studies.models import Condition, Study
from editorapp.studies.running import lifecycle
from tests.api.conftest import Caller, refusal
from tests.conftest import DRAFTS, UPDATE
from tests.editorapp.work import finish
from tests.studies import steps


def downloaded(response):
    return b"".join(response.streaming_content)


def test_only_the_drafts_of_the_current_text_are_listed(cms, add_article):
    add_article()
    add_article("other")
    add_article(**UPDATE)
    [draft] = cms.results("drafts/?article=a1&slot=17")
    assert (draft["revision"], draft["text"], draft["model"]) == (2, "5人けが", None)


def test_an_account_gets_its_own_edits_and_a_researcher_everyones(caller, add_article, editor):
    chief, researcher = caller("chief"), caller("researcher")
    for user in (editor, chief.user):
        add_article(user.username)
        finish(claims.claim_next(user), "地震")
    for who, names in ((chief, {"chief-program"}), (researcher, {"chief-program", "editor"})):
        assert set(who.results("edits/", "editor")) == names
        rows = csv.DictReader(io.StringIO(downloaded(who.get("exports/edits.csv")).decode()))
        assert {row["editor"] for row in rows} == names
    [edit] = researcher.results("edits/?article=editor&slot=17&state=submitted")
    assert (edit["draft"], edit["text"]) == (DRAFTS[17], "地震")
    assert downloaded(researcher.get("exports/edits.csv?last=2000-01-01")).count(b"\n") == 1


def test_a_running_studys_articles_drafts_and_edits_are_hidden_even_from_an_admin(admin):
    study = steps.plan()
    [participant] = steps.start(study)
    steps.edit_next(participant)
    for address in ("articles/", "articles/?q=市議会", "drafts/", "edits/", "jobs/?article=s0"):
        assert admin.results(address) == []
    for address in ("articles/s0/", "revisions/?article=s0"):
        assert refusal(admin.get(address)) == (403, "forbidden")
    assert set(admin.results("jobs/", "article")) == {None}
    told = admin.get(f"studies/{study.pk}/")
    assert [one["name"] for one in told.json()["conditions"]] == ["overlength", "in-length"]
    assert "person0" not in told.text
    assert not ArticleView.objects.filter(user=admin.user).exists()

    lifecycle.close(study)
    assert len(admin.results("articles/")) == 4
    assert len(admin.results("drafts/")) == 8  # The desk's own two for each, and no more.
    assert admin.results("edits/") == []


def test_a_study_is_exported_once_started_but_not_to_an_editor_still_in_it(caller):
    researcher, study = caller("researcher"), steps.plan()
    address = f"exports/studies/{study.pk}.zip"
    assert refusal(researcher.get(address)) == (409, "conflict")
    [participant] = steps.start(study)
    set_roles(participant.user, ["editor", "researcher"])
    insider = Caller(participant.user)
    assert refusal(insider.get(address)) == (403, "forbidden")
    steps.edit_all([participant])
    plain = ZipFile(io.BytesIO(downloaded(insider.get(address))))
    assert "articles.jsonl" not in plain.namelist()
    assert "市議会" not in plain.read("edits.csv").decode()
    full = ZipFile(io.BytesIO(downloaded(researcher.get(f"{address}?articles=1&summaries=true"))))
    assert "articles.jsonl" in full.namelist()
    assert "市議会が開会" in full.read("edits.csv").decode()
    assert [one["slots"] for one in researcher.results("studies/?state=running")] == [["17"]]


def test_only_a_failed_job_is_tried_again(admin, add_article, slots):
    job = add_article().jobs.get(slot=slots[0])
    DraftJob.objects.filter(pk=job.pk).update(state="failed", error="Broke.")
    assert admin.results("jobs/?state=failed&article=a1", "error") == ["Broke."]
    assert admin.post(f"jobs/{job.pk}/retry/").json()["state"] == "waiting"
    assert refusal(admin.post(f"jobs/{job.pk}/retry/")) == (409, "conflict")
    assert admin.get(f"jobs/{job.pk}/").json()["article"] == "a1"


def test_models_are_listed_with_their_lineage(admin):
    steps.add_model("child", parent=steps.add_model("first"), is_current=True)
    found = [(one["name"], one["parent"], one["current"]) for one in admin.results("models/")]
    assert found == [("child", "first", True), ("first", None, False)]


@pytest.mark.parametrize(
    "address",
    [
        *("articles/", "revisions/?article=a0", "drafts/", "edits/", "summaries/", "slots/"),
        *("studies/", "models/", "jobs/"),
    ],
)
def test_queries_do_not_grow_with_a_page_nor_load_a_model(admin, add_article, slots, address):
    def add(n):
        add_article("a0", body=f"第{n}報。")
        revision = add_article(f"a{n + 1}")
        model = steps.add_model(f"m{n}", parent=ModelVersion.objects.first())
        revision.drafts.update(model_version=model)
        finish(claims.switch_to(admin.user, revision.article))
        study = Study.objects.create(name="Lengths")
        study.slots.set(slots)
        Condition.objects.create(study=study, name="none", kind="no-draft")

    def queries():
        admin.get(address)
        with CaptureQueriesContext(connection) as captured:
            assert admin.get(address).json()["results"]
        texts = [query["sql"] or "" for query in captured]  # None for a prepared statement.
        return [text for text in texts if not text.startswith("UPDATE")]

    add(0)
    few = queries()
    add(1)
    add(2)
    assert len(queries()) == len(few)
    assert "weights" not in str(few)
