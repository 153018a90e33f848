"""Drafts of a loose text, from the call to the worker's answer."""

from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.utils import timezone

from editorapp.api import limits
from editorapp.articles.models import Article
from editorapp.drafting import answering, drafters
from editorapp.drafting.models import DraftJob, HelpRequest, Slot, TextRequest
from editorapp.drafting.versions import install_starter
from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Task
from editorapp.jobs.recovery import delete_expired
from summarizer.models.folder import STARTER, read_folder
from summarizer.text.counting import Rule, count
from tests.api.conftest import refusal
from tests.files import SAMPLES

TEXT = {"title": SAMPLES[1]["title"], "body": SAMPLES[1]["body"], "limit": 17}


@pytest.fixture
def worker(db, monkeypatch):
    """It answers as soon as it is woken."""
    Worker.objects.create(name="worker", seen_at=timezone.now() + timedelta(hours=1))
    monkeypatch.setattr(Task, "send", lambda _: answering.answer_all())


@pytest.fixture
def starter(worker):
    drafters.drafter_for.cache_clear()
    install_starter(read_folder(STARTER))


def test_drafts_differ_and_fit_by_the_rule_and_nothing_of_the_text_is_kept(cms, starter):
    drafts = cms.post("summarize/", TEXT | {"limit": 13, "rule": "width"}).json()["results"]
    assert len({draft["text"] for draft in drafts}) == 3
    assert all(draft["length"] == count(draft["text"], Rule.WIDTH) <= 13 for draft in drafts)
    asked = TEXT | {"limit": 28, "form": "sentences", "count": 1}
    [sentence] = cms.post("summarize/", asked).json()["results"]
    assert sentence["text"].endswith("。")
    assert not any(table.objects.exists() for table in (Article, DraftJob, TextRequest))


def test_a_limit_may_be_a_half_only_by_width(cms, starter):
    asked = TEXT | {"limit": 13.5, "rule": "width", "count": 1}
    assert cms.post("summarize/", asked).json()["results"][0]["length"] <= 13.5
    for wrong in ({"rule": "vertical"}, {"limit": 13.2}, {"limit": "nan"}, {"limit": True}):
        assert cms.post("summarize/", asked | wrong).status_code == 400


def test_a_whole_limit_is_listed_as_an_integer(cms, slots):
    Slot.objects.filter(name="17").update(limit=13.5, rule="width")
    assert {repr(row["limit"]) for row in cms.get("slots/").json()["results"]} == {"13.5", "54"}


def test_a_text_that_yields_no_draft_or_has_no_model_is_told_why(cms, starter):
    assert refusal(cms.post("summarize/", {"body": "123", "limit": 17})) == (422, "no_draft")
    english = cms.post("summarize/", {"body": "A fire broke out.", "limit": 60})
    assert refusal(english) == (503, "no_model")


def test_editors_who_wait_are_helped_first(cms, starter, add_article, slots):
    asked = HelpRequest.objects.create(kind="finish", revision=add_article(), slot=slots[0])
    text = TextRequest.objects.create(**TEXT, language="ja", rule="characters", form="headline")
    answering.answer_all()
    asked.refresh_from_db()
    text.refresh_from_db()
    assert asked.finished_at < text.claimed_at


def test_without_a_worker_for_help_the_caller_is_told_at_once(cms, worker):
    Worker.objects.update(queues="draft")
    assert refusal(cms.post("summarize/", TEXT)) == (503, "no_worker")


def test_a_worker_that_is_silent_or_breaks_leaves_no_text(cms, starter, monkeypatch, caplog):
    monkeypatch.setattr(answering, "drafter_for", lambda _: 1 / 0)
    assert refusal(cms.post("summarize/", TEXT)) == (503, "no_worker")
    assert "ZeroDivisionError" in caplog.text
    monkeypatch.setattr(Task, "send", lambda _: None)
    monkeypatch.setattr(TextRequest, "timeout", timedelta(0))
    assert refusal(cms.post("summarize/", TEXT)) == (503, "no_worker")
    assert not TextRequest.objects.exists()


def test_a_text_left_by_a_dead_server_is_deleted_and_not_drafted(db):
    TextRequest.objects.create(body="地震。", limit=17)
    TextRequest.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    assert TextRequest.objects.claim() == []
    delete_expired()
    assert not TextRequest.objects.exists()


def test_only_two_calls_wait_at_a_time(cms, worker):
    with ExitStack() as waiting:
        for _ in range(2):
            waiting.enter_context(limits.SUMMARIZING)
        assert refusal(cms.post("summarize/", TEXT)) == (429, "busy")
    assert refusal(cms.post("summarize/", TEXT)) == (503, "no_model")
