"""Versions, embargoes and cancellations, from an item's arrival to the feeds."""

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from editorapp.articles.incoming import Incoming, Notice, WireStatus
from editorapp.articles.intake import receive
from editorapp.articles.models import Dispatch, Revision, Status
from editorapp.core.refusal import RefusalError
from editorapp.desk import claims, queue, review
from editorapp.desk.models import Summary
from editorapp.learning.dataset import usable_summaries
from tests.editorapp.work import finish
from tests.learning.steps import default

CANCELLED, WITHHELD = Status.CANCELLED, Status.WITHHELD
TOMORROW = timezone.now() + timedelta(days=1)


def text(body, version=None, **said):
    return Incoming("見出し", body, "a1", wire_status=WireStatus(version=version, **said))


def word(status, version=None, **said):
    return Notice("a1", WireStatus(status, version=version, **said))


def at(hour):
    return datetime(2026, 4, 12, hour, tzinfo=UTC)


@pytest.mark.parametrize(
    ("items", "outcomes", "current"),
    [
        ([text("甲", 1), text("乙", 2), text("乙", 2)], "new updated unchanged", "乙"),
        ([text("乙", 2), text("甲", 1)], "new earlier", "乙"),
        ([text("甲", 1), text("乙", 2), text("甲", 3)], "new updated updated", "甲"),
        ([text("甲"), text("乙"), text("甲")], "new updated earlier", "乙"),
        ([text("乙", issued_at=at(9)), text("甲", issued_at=at(8))], "new earlier", "乙"),
        ([text("甲", 1, issued_at=at(9)), text("乙", 2, issued_at=at(8))], "new updated", "乙"),
        ([text("甲", 1), text("甲", 3), text("乙", 2)], "new unchanged earlier", "甲"),
        ([text("甲", 1), text("取り消し", 2, status=CANCELLED)], "new cancelled", "甲"),
        ([text("甲"), word(CANCELLED), word(CANCELLED)], "new cancelled unchanged", "甲"),
        ([text("甲"), word(CANCELLED), text("甲")], "new cancelled earlier", "甲"),
        ([word(CANCELLED, 2), text("甲", 1)], "cancelled earlier", None),
        ([word(CANCELLED, 2), text("甲", 3)], "cancelled new", "甲"),
        ([text("甲", 3), word(CANCELLED, 2)], "new earlier", "甲"),
        ([text("甲", 3), word(CANCELLED), text("乙", 4)], "new cancelled updated", "乙"),
        ([word(WITHHELD, 2), text("甲", 1)], "restated new", "甲"),
        ([text("甲", 1, embargo=TOMORROW), text("甲", 2)], "new restated", "甲"),
    ],
)
def test_the_latest_version_stands_in_whatever_order_they_come(slots, items, outcomes, current):
    assert [receive([item])["a1"] for item in items] == outcomes.split()
    assert (
        Revision.objects.filter(is_current=True).values_list("body", flat=True).first() == current
    )


def test_an_embargoed_summary_is_unheard_of_until_its_time(add_article, editor, feed):
    add_article(wire_status=WireStatus(embargo=TOMORROW))
    finish(claims.claim_next(editor))
    written_at = Summary.objects.first().changed_at
    assert feed() == [[], []]
    Dispatch.objects.update(embargo=timezone.now())
    assert feed() == [["a1"], []]
    assert Summary.objects.first().changed_at > written_at


def test_a_cancellation_takes_summaries_down_and_out_of_training(add_article, editor, feed):
    add_article()
    finish(claims.claim_next(editor))
    assert (feed(), usable_summaries(default()).count()) == ([["a1"], []], 2)
    receive([word(CANCELLED)])
    assert (feed(), usable_summaries(default()).count()) == ([[], ["a1"]], 0)


def test_what_readers_had_stays_taken_down_through_a_correction(add_article, editor, feed, slots):
    article = add_article().article
    finish(claims.claim_next(editor))
    receive([word(WITHHELD, 2)])
    finish(claims.switch_to(editor, article, slots[0]), "訂正")
    assert feed() == [[], ["a1"]]
    receive([word(Status.USABLE, 3)])
    assert feed() == [["a1"], []]


def test_a_paste_does_not_end_an_embargo(add_article, editor, feed):
    add_article(wire_status=WireStatus(embargo=TOMORROW))
    add_article(body="貼り付けた続報。")
    finish(claims.claim_next(editor))
    assert feed() == [[], []]


@pytest.mark.parametrize("is_early", [True, False])
def test_a_cancelled_article_is_in_nobodys_queue(add_article, editor, is_early):
    if is_early:
        receive([word(CANCELLED)])
    article = add_article().article
    receive([word(CANCELLED)])
    assert not queue.entries_for(editor).exists()
    with pytest.raises(RefusalError, match="cancelled"):
        claims.switch_to(editor, article)


def test_an_editor_is_told_of_a_cancellation_and_cannot_submit(add_article, editor, client):
    add_article()
    claim = claims.claim_next(editor)
    receive([word(CANCELLED)])
    client.force_login(editor)
    assert "Cancelled by the sender" in client.get(f"/desk/{claim.pk}/").text
    with pytest.raises(RefusalError, match="cancelled"):
        finish(claim)


@pytest.mark.parametrize(
    ("items", "is_held_back"),
    [
        ([text("甲"), text("乙", embargo=TOMORROW), text("甲")], True),
        ([text("甲", 3), word(WITHHELD), text("甲", 3)], True),
        ([text("甲", 3, embargo=TOMORROW), text("乙", 3)], True),
        ([text("甲", 3), text("甲", 3, embargo=TOMORROW)], True),
        ([text("甲", 3), word(WITHHELD), text("甲", 4)], False),
        ([text("甲", 3, embargo=TOMORROW), word(Status.USABLE)], False),
    ],
)
def test_what_comes_again_may_begin_a_hold_but_never_ends_one(slots, items, is_held_back):
    for item in items:
        receive([item])
    assert Dispatch.objects.get().is_held_back == is_held_back


def test_a_review_waits_while_its_article_is_cancelled(add_article, editor, review_is_on):
    add_article()
    finish(claims.claim_next(editor))
    receive([word(CANCELLED, 2)])
    assert not review.pending().exists()
    receive([word(Status.USABLE, 3)])
    assert review.pending().count() == 1


@pytest.mark.parametrize("status", [WITHHELD, CANCELLED])
def test_a_chief_lets_an_article_out_until_the_senders_next_word(
    add_article, editor, chief, client, feed, status
):
    article = add_article(wire_status=WireStatus(WITHHELD, version=1)).article
    finish(claims.claim_next(editor))
    client.force_login(chief)
    assert "Withheld by the sender" in client.get("/", {"show": "held"}).text
    client.post(f"/articles/{article.pk}/let-out/")
    receive([word(WITHHELD, 1)])  # The same feed, polled again.
    assert feed() == [["a1"], []]
    receive([word(status, 2)])
    assert feed() == [[], ["a1"]]
