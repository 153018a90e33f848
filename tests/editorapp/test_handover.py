"""Handing an article over."""

from datetime import timedelta

import pytest
from django.utils import timezone

from editorapp.core.refusal import RefusalError
from editorapp.core.roles import set_roles
from editorapp.desk import claims, news, queue
from editorapp.desk.models import Claim
from editorapp.drafting.models import Slot
from tests.conftest import UPDATE
from tests.editorapp.test_claims import order, texts
from tests.editorapp.test_desk import Tab
from tests.editorapp.work import finish


@pytest.fixture
def claim(add_article, editor):
    add_article()
    claim = claims.claim_next(editor)
    claim.edits.filter(slot__limit=17).update(text="書きかけ")
    return claim


def test_the_text_and_the_note_go_to_the_colleague(client, claim, editor, colleague, chief):
    client.force_login(editor)
    tab = Tab(client, claim)
    for _repeat in range(2):
        details = {"to": colleague.pk, "note": "人数を確認中", "changes": [tab.change("最後の文")]}
        assert tab.send("hand-over", **details).json() == {"next": "/"}
    assert (order(editor), order(chief)) == ([], [])
    assert [item.kind for item in news.stories_for(colleague)] == ["Handed over to you"]
    taken = claims.claim_next(colleague)
    assert (texts(taken)[0], taken.origin) == ("最後の文", "taken-over")
    client.force_login(colleague)
    for address in (f"/desk/{taken.pk}/", f"/articles/{claim.article_id}/"):
        assert "人数を確認中" in client.get(address).text


def test_without_a_name_it_goes_to_whoever_is_next(claim, add_article, editor, colleague):
    add_article("newer")
    claims.hand_over(claim, "")
    assert (order(editor), order(colleague)) == (["newer"], ["a1", "newer"])


def test_it_does_not_wait_long_for_the_colleague(claim, colleague, chief):
    claims.hand_over(claim, "", colleague)
    Claim.objects.update(finished_at=timezone.now() - timedelta(hours=1))
    queue.refresh([claim.article_id])
    assert order(chief) == ["a1"]


def test_an_urgent_story_does_not_wait_at_all(add_article, editor, colleague, chief):
    add_article(is_urgent=True)
    claims.hand_over(claims.claim_next(editor), "", colleague)
    assert order(chief) == ["a1"]


def test_it_can_be_handed_back(claim, editor, colleague):
    claims.hand_over(claim, "", colleague)
    claims.hand_over(claims.claim_next(colleague), "戻します", editor)
    again = claims.claim_next(editor)
    assert (texts(again)[0], again.handover.skip_note) == ("書きかけ", "戻します")


def test_the_text_outlasts_a_skip_and_an_update_but_not_a_submission(
    claim, add_article, colleague, chief
):
    claims.hand_over(claim, "メモ", colleague)
    claims.skip(claims.claim_next(colleague))
    add_article(**UPDATE)
    taken = claims.claim_next(chief)
    assert (texts(taken)[0], taken.handover, taken.baseline) == ("書きかけ", claim, claim.revision)
    finish(taken, "完成")
    add_article(body="続報。")
    later = claims.claim_next(chief)
    assert (texts(later)[0], later.handover) == ("完成", None)


def test_it_is_refused_if_nobody_would_get_it(claim, editor, colleague):
    set_roles(colleague, ["researcher"])
    for person in (colleague, editor):
        with pytest.raises(RefusalError, match="cannot take"):
            claims.hand_over(claim, "", person)
    with pytest.raises(RefusalError, match="no longer yours"):
        claims.hand_over(finish(claim), "")
    correction = claims.switch_to(editor, claim.article, Slot.objects.get(limit=17))
    with pytest.raises(RefusalError, match="not in the queue"):
        claims.hand_over(correction, "")
