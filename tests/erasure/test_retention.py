from datetime import timedelta

import pytest
from django.utils import timezone

from editorapp.articles.incoming import Incoming, Notice, WireStatus
from editorapp.articles.intake import receive
from editorapp.articles.models import Article, Revision, Status
from editorapp.audit.models import Agent, AuditEntry
from editorapp.desk import claims
from editorapp.desk.models import Claim, Summary
from editorapp.erasure import retention, sources
from editorapp.erasure.erasing import erase
from editorapp.erasure.models import Retention
from editorapp.workers import tasks
from tests.editorapp.work import finish
from tests.studies import steps


def erased_after_clean_up():
    tasks.clean_up()
    return list(Article.objects.exclude(erased_at=None).values_list("key", flat=True))


def test_retention_erases_only_what_is_old_and_only_once_its_preview_is_confirmed(
    transactional_db, add_article, editor, admin_client
):
    long_ago = timezone.now() - timedelta(days=32)
    steps.start(steps.plan(articles=2))
    finish(claims.switch_to(editor, add_article("old", "古い。").article))
    Claim.objects.update(expires_at=long_ago)
    Summary.objects.update(published_at=long_ago, changed_at=long_ago)
    claims.switch_to(editor, add_article("open", "編集中。").article)
    add_article("embargoed", wire_status=WireStatus(embargo=timezone.now() + timedelta(days=1)))
    Revision.objects.update(received_at=long_ago)
    add_article("new")

    preview = admin_client.post("/settings/erasing/", {"days": 30})
    assert [revision.article.key for revision in preview.context["newest"]] == ["old"]
    admin_client.post("/settings/erasing/", {"days": 3, "previewed": 30})
    assert erased_after_clean_up() == []
    admin_client.post("/settings/erasing/", {"days": 30, "previewed": 30})
    assert erased_after_clean_up() == ["old"]
    assert set(Summary.objects.values_list("changed_at", "text")) == {(long_ago, "")}
    admin_client.post("/settings/erasing/", {"days": ""})
    assert list(AuditEntry.objects.order_by("pk").values_list("agent", "subject", "detail")) == [
        ("", "", "— → 30"),
        ("retention", "old", ""),
        ("", "", "30 → —"),
    ]


def test_an_article_is_found_by_its_id(add_article, admin_client):
    article = add_article().article
    assert "No article has this id" in admin_client.get("/settings/erasing/?id=x").text
    assert admin_client.get("/settings/erasing/?id=a1").url == f"/articles/{article.pk}/erase/"


OLD = Incoming("", "津波の心配はありません。", "1")
NEW = Incoming("", "市議会が開会した。", "1")


@pytest.fixture
def old_article(slots):
    Retention.objects.create(days=30)
    receive([OLD])
    Revision.objects.update(received_at=timezone.now() - timedelta(days=32))
    return Article.objects.get()


def test_a_new_story_takes_the_id_of_one_that_was_erased_for_its_age(old_article, editor):
    retention.erase_due()
    cancellation = Notice("1", WireStatus(Status.CANCELLED))
    sent = (OLD, cancellation, NEW, OLD, NEW)
    outcomes = [receive([item])["1"] for item in sent]
    assert outcomes == ["erased", "erased", "new", "erased", "unchanged"]
    assert Article.objects.exclude(erased_at=None).get().key == f"1/erased-{old_article.pk}"
    assert claims.claim_next(editor).revision.body == NEW.body
    assert receive([cancellation]) == {"1": "cancelled"}


def test_a_routine_text_is_news_again_under_another_id(old_article):
    retention.erase_due()
    assert receive([Incoming("", OLD.body, "2")]) == {"2": "new"}


def test_an_admin_can_bar_what_retention_has_erased(old_article):
    retention.erase_due()
    erase([old_article.pk], Agent.COMMAND)
    assert receive([NEW, Incoming("", OLD.body, "2")]) == {"1": "erased", "2": "erased"}


def test_a_text_that_comes_just_before_the_lock_is_spared(old_article, monkeypatch):
    def update_meanwhile(targets):
        receive([NEW])
        return []

    monkeypatch.setattr(sources, "open_uploads_with", update_meanwhile)
    retention.erase_due()
    assert Revision.objects.get(is_current=True).body == NEW.body
