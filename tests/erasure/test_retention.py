from datetime import timedelta

from django.utils import timezone

from editorapp.articles.incoming import WireStatus
from editorapp.articles.models import Article, Revision
from editorapp.audit.models import AuditEntry
from editorapp.desk import claims
from editorapp.desk.models import Claim, Summary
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
