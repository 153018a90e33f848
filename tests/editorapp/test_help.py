"""Requests for help, from the page's call to the worker's answer."""

import pytest
from django.utils import timezone

from editorapp.desk import claims
from editorapp.drafting import answering, drafters
from editorapp.drafting.models import HelpRequest
from editorapp.drafting.versions import install_starter
from editorapp.jobs.models import Worker
from summarizer.models.folder import STARTER, read_folder
from tests.files import SAMPLES


@pytest.fixture
def ask(client, add_article, editor, monkeypatch):
    monkeypatch.setattr("editorapp.desk.views.assistance._WAIT_SECONDS", 0)
    add_article(body=SAMPLES[1]["body"])
    Worker.objects.create(name="worker", seen_at=timezone.now())
    claim = claims.claim_next(editor)
    client.force_login(editor)
    place = {"revision": claim.revision_id, "edit": claim.edits.get(slot__limit=17).pk, "text": ""}

    def send(kind, work=answering.answer_all, **details):
        address = f"/desk/{claim.pk}/help/"
        answer = client.post(address, place | {"kind": kind} | details, "application/json").json()
        if answer["status"] != "waiting":
            return answer
        work()
        return client.post(f"{address}{answer['id']}/").json()

    return send


def test_each_kind_of_help_fits_and_is_recorded_with_the_edit(ask):
    drafters.drafter_for.cache_clear()
    install_starter(read_folder(STARTER))
    others = ask("alternatives")["texts"]
    [finished] = ask("finish", text="北瀬市に")["texts"]
    [kept] = ask("keep", words=["蓄電池", "北瀬"])["texts"]
    [short] = ask("shorten", text="青葉野電機が北瀬市に大きな蓄電池の工場を建設")["texts"]
    assert len(others) >= 3
    assert finished.startswith("北瀬市に")
    assert "蓄電池" in kept
    assert all(0 < len(text) <= 17 for text in (*others, finished, kept, short))
    uses = HelpRequest.objects.values_list(
        "helpuse__edit__slot__limit", "model_version__is_starter"
    )
    assert list(uses) == [(17, True)] * 4


def test_what_cannot_fit_is_answered_without_a_worker(ask):
    assert ask("finish", None, text="あ" * 18) == {"status": "done", "texts": []}


def test_without_a_worker_for_help_the_page_is_told_at_once(ask):
    Worker.objects.update(queues="draft")
    assert ask("alternatives") == {"status": "no-worker"}


def test_a_worker_that_breaks_fails_the_request(ask, caplog, monkeypatch):
    install_starter(read_folder(STARTER))
    monkeypatch.setattr(answering, "drafter_for", lambda _: 1 / 0)
    assert ask("alternatives")["status"] == "failed"
    assert "ZeroDivisionError" in caplog.text


def test_a_request_that_nobody_answers_expires_and_is_not_worked_on_later(ask):
    install_starter(read_folder(STARTER))

    def time_passes():
        HelpRequest.objects.update(created_at=timezone.now() - HelpRequest.timeout)
        assert HelpRequest.objects.claim() == []

    assert ask("alternatives", time_passes)["status"] == "failed"
