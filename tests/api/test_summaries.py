"""A CMS that polls with its cursor always ends up showing what it should."""

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from editorapp.articles.models import Article, Dispatch
from editorapp.desk import claims
from editorapp.desk.models import Summary
from editorapp.drafting.models import Slot
from tests.api.conftest import refusal
from tests.conftest import DRAFTS, UPDATE
from tests.editorapp.work import finish

SHOWN, HELD = ("a1", "published", DRAFTS[17], False), ("a1", "held", None, False)
FAR_OFF = "2999-01-01T00:00:00Z"


@pytest.fixture
def poll(cms):
    cursor = cms.get("summaries/").json()["cursor"]

    def changes():
        nonlocal cursor
        found = []
        while True:
            page = cms.get(f"summaries/?slot=17&size=1&cursor={cursor}").json()
            cursor = page["cursor"]
            found += [(r["article"], r["state"], r["text"], r["stale"]) for r in page["results"]]
            if not page["next"]:
                return found

    return changes


@pytest.fixture
def publish(add_article, editor):
    def add(key="a1", headline=None):
        add_article(key)
        finish(claims.claim_next(editor), headline)

    return add


def correct(editor, headline):
    slot = Slot.objects.get(limit=17)
    finish(claims.switch_to(editor, Article.objects.get(key="a1"), slot), headline)


def test_each_change_is_told_once(cms, poll, publish, add_article, editor):
    publish()
    assert (poll(), poll()) == ([SHOWN], [])
    add_article(**UPDATE)
    assert poll() == [("a1", "published", DRAFTS[17], True)]
    finish(claims.claim_next(editor), "5人けが")
    assert poll() == [("a1", "published", "5人けが", False)]
    [pk] = cms.results("summaries/?slot=17&article=a1", "id")
    assert cms.post(f"summaries/{pk}/withdraw/", {"reason": "誤報"}).json()["state"] == "withdrawn"
    assert (poll(), poll()) == ([("a1", "withdrawn", None, False)], [])
    assert Summary.objects.get(pk=pk).withdrawn_by == cms.user
    assert refusal(cms.post(f"summaries/{pk}/withdraw/", {"reason": "再"})) == (409, "conflict")


def test_changes_of_the_same_instant_are_not_lost_between_pages(poll, publish):
    for key in "abc":
        publish(key)
    Summary.objects.update(changed_at=timezone.now())
    assert [change[0] for change in poll()] == ["a", "b", "c"]


@pytest.mark.parametrize(
    "said", [{"status": "cancelled"}, {"status": "withheld"}, {"embargo": FAR_OFF}]
)
def test_a_fetched_summary_is_taken_down_until_its_article_is_usable(cms, poll, publish, said):
    publish()
    assert poll() == [SHOWN]
    cms.post("articles/", {"id": "a1"} | said)
    assert poll() == [HELD]
    cms.post("articles/", {"id": "a1", "status": "usable"})
    assert poll() == [SHOWN]


def test_a_correction_during_a_hold_does_not_hide_the_take_down(cms, poll, publish, editor):
    publish()
    poll()
    cms.post("articles/", {"id": "a1", "status": "withheld"})
    correct(editor, "地震で3人けが")
    assert poll() == [HELD]


def test_a_summary_under_embargo_comes_when_that_passes_however_far_the_cursor_is(
    cms, poll, publish
):
    cms.post("articles/", {"id": "a1", "embargo": FAR_OFF})
    publish()
    publish("later")
    assert [change[0] for change in poll()] == ["later"]
    Dispatch.objects.update(embargo=timezone.now() - timedelta(hours=1))
    assert poll() == [SHOWN]


def test_a_summary_under_embargo_can_be_withdrawn_without_showing_its_text(cms, publish):
    cms.post("articles/", {"id": "a1", "embargo": FAR_OFF})
    publish()
    told = cms.post(f"summaries/{Summary.objects.first().pk}/withdraw/", {"reason": "誤報"}).json()
    assert (told["state"], told["text"]) == ("withdrawn", None)


def test_what_waits_for_review_is_not_listed(poll, publish, review_is_on):
    publish()
    assert poll() == []


def test_since_starts_at_a_time_and_gives_a_cursor_even_with_nothing_to_tell(cms, publish):
    publish("a")
    now = f"{timezone.now():%Y-%m-%dT%H:%M:%S.%fZ}"
    cursor = cms.get(f"summaries/?since={now}").json()["cursor"]
    publish("b")
    for query in (f"since={now}", f"cursor={cursor}"):
        assert cms.results(f"summaries/?{query}", "article") == ["b", "b"]


def test_a_cursor_from_an_earlier_release_still_names_its_place(cms, publish):
    cursor = "AAZPOFp8mY4AAAAAAAAAAQ"
    publish()
    Summary.objects.update(changed_at=datetime(2026, 4, 12, tzinfo=UTC))
    Summary.objects.filter(slot__name="54").update(changed_at=datetime(2026, 4, 13, tzinfo=UTC))
    assert cms.results(f"summaries/?cursor={cursor}", "slot") == ["54"]


def test_a_slot_that_does_not_exist_is_an_error(cms, slots):
    assert list(cms.get("summaries/?slot=99").json()["fields"]) == ["slot"]
