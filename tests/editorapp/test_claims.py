import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from editorapp.desk import claims, editing
from editorapp.desk.models import Claim, Summary


def finish(claim):
    editing.submit(claim, {edit.pk: edit.text for edit in claim.edits.all()})
    editing.rate(claim, {})


def test_the_newest_article_comes_first_and_asking_again_gives_the_same(add_article, editor):
    add_article("old")
    add_article("new")
    assert claims.claim_next(editor).article.key == "new"
    assert claims.claim_next(editor) == Claim.objects.get()


@pytest.mark.django_db(transaction=True)
def test_eight_editors_asking_at_once_for_five_articles(add_article, django_user_model):
    for number in range(5):
        add_article(f"a{number}")
    editors = [django_user_model.objects.create_user(f"editor{n}") for n in range(8)]
    together = threading.Barrier(8)

    def ask(editor):
        together.wait()
        try:
            return claims.claim_next(editor)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(ask, editors))
    assert len({claim.article_id for claim in found if claim}) == 5
    assert found.count(None) == 3


def test_a_lapsed_claim_holds_until_someone_else_takes_the_article(add_article, editor, colleague):
    add_article()
    claim = claims.claim_next(editor)
    assert claims.claim_next(colleague) is None
    Claim.objects.update(expires_at=timezone.now())
    assert claims.claim_next(editor) == claim
    assert claims.claim_next(colleague).article == claim.article
    assert {edit.state for edit in claim.edits.all()} == {"abandoned"}
    with pytest.raises(editing.RefusalError, match="no longer yours"):
        finish(claim)


def test_a_skipped_article_is_left_to_the_others(add_article, editor, colleague):
    add_article()
    claims.skip(claims.claim_next(editor))
    assert claims.claim_next(editor) is None
    assert claims.claim_next(colleague) is not None


def test_a_new_revision_waits_for_the_open_edit_then_replaces_its_summaries(
    add_article, editor, colleague
):
    add_article()
    first = claims.claim_next(editor)
    add_article(body="けが人は5人になった。", drafts={17: "5人けが", 54: "5人がけが。"})
    assert claims.claim_next(colleague) is None
    finish(first)
    finish(claims.claim_next(colleague))
    assert claims.claim_next(editor) is None
    history = Summary.objects.filter(slot__limit=17).order_by("pk")
    assert [(s.text, s.is_current) for s in history] == [
        ("汐見市で地震、3人けが", False),
        ("5人けが", True),
    ]
